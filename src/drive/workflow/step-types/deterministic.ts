import { flag } from '../../../config/fields.js';
import { WORK_KEYS, readWork } from '../schema/read-work.js';
import { whole } from '../schema/value-fields.js';
import type { StepType } from './step-type.js';

export const deterministic: StepType = {
  keys: [...WORK_KEYS, 'failOnError', 'terminalSuccessExitCodes'],

  read(at, common, { uses }) {
    const failOnError = at.get('failOnError').optional(flag) ?? true;
    const terminalSuccessExitCodes = at.get('terminalSuccessExitCodes').list(whole(0, 255));
    const work = readWork(at, uses, !failOnError);
    return { ...common, type: 'deterministic', work, failOnError, terminalSuccessExitCodes };
  },
};

import { flag } from '../../../config/fields.js';
import { type Keys, defaulted, readerOf, several } from '../schema/keys.js';
import { WORK_KEYS, readWork } from '../schema/read-work.js';
import { whole } from '../schema/value-fields.js';
import type { StepType } from './step-type.js';

const KEYS = {
  ...WORK_KEYS,
  failOnError: defaulted('With `false`, a failed command completes the step', flag, true),
  terminalSuccessExitCodes: several('These end the whole run as completed', whole(0, 255)),
} satisfies Keys;

export const deterministic: StepType = {
  description: 'Runs a command or an action. Exit 75 parks the run',
  keys: KEYS,

  read(at, common, { uses }) {
    const read = readerOf(at, KEYS);
    const [failOnError, terminalSuccessExitCodes] = [read('failOnError'), read('terminalSuccessExitCodes')];
    const work = readWork(at, uses, !failOnError);
    return { ...common, type: 'deterministic', work, failOnError, terminalSuccessExitCodes };
  },
};

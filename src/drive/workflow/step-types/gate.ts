import { posix } from 'node:path';
import { text } from '../../../config/fields.js';
import { leavesWorkspace } from '../schema/value-fields.js';
import { type StepType, unprepared } from './step-type.js';

export const gate: StepType = {
  keys: ['file'],

  read(at, common) {
    const file = posix.normalize(at.get('file').optional(text('a path', leavesWorkspace)) ?? 'ops/NEXT.md');
    return { ...unprepared(at, common), type: 'gate', file };
  },
};

import { posix } from 'node:path';
import { text } from '../../../config/fields.js';
import { type Keys, defaulted } from '../schema/keys.js';
import { leavesWorkspace } from '../schema/value-fields.js';
import { type StepType, unprepared } from './step-type.js';

const KEYS = {
  file: defaulted('The work package', text('a path', leavesWorkspace), 'ops/NEXT.md'),
} satisfies Keys;

export const gate: StepType = {
  description: 'Reads the work package that this run wrote. Its output is the package, in words',
  keys: KEYS,

  read(at, common) {
    const file = posix.normalize(KEYS.file.read(at.get('file')));
    return { ...unprepared(at, common), type: 'gate', file };
  },
};

import { type StepType, unprepared } from './step-type.js';

export const deliver: StepType = {
  description: 'Checks the diff again, pushes a branch and opens a draft pull request',
  keys: {},
  read: (at, common) => ({ ...unprepared(at, common), type: 'deliver' }),
};

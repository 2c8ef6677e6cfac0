import { type StepType, unprepared } from './step-type.js';

export const deliver: StepType = {
  keys: [],
  read: (at, common) => ({ ...unprepared(at, common), type: 'deliver' }),
};

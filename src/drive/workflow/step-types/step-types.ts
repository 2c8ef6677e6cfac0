import { agent } from './agent.js';
import { ask } from './ask.js';
import { deterministic } from './deterministic.js';
import { gate } from './gate.js';
import { review } from './review.js';
import type { StepType } from './step-type.js';
import { verify } from './verify.js';

export const STEP_TYPES: ReadonlyMap<string, StepType> = new Map([
  ['deterministic', deterministic],
  ['agent', agent],
  ['gate', gate],
  ['verify', verify],
  ['review', review],
  ['ask', ask],
]);

import { agent } from './agent.js';
import { ask } from './ask.js';
import { deliver } from './deliver.js';
import { deliberate } from './deliberate.js';
import { deterministic } from './deterministic.js';
import { gate } from './gate.js';
import { review } from './review.js';
import type { StepType } from './step-type.js';
import { verify } from './verify.js';

export const STEP_TYPES: ReadonlyMap<string, StepType> = new Map([
  ['deterministic', deterministic],
  ['deliberate', deliberate],
  ['agent', agent],
  ['gate', gate],
  ['verify', verify],
  ['review', review],
  ['ask', ask],
  ['deliver', deliver],
]);

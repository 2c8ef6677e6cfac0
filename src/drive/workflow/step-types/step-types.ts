import { agent } from './agent.js';
import { deterministic } from './deterministic.js';
import type { StepType } from './step-type.js';

export const STEP_TYPES: ReadonlyMap<string, StepType> = new Map([
  ['deterministic', deterministic],
  ['agent', agent],
]);

import type { WorkflowStep } from '../schema/workflow.js';
import { agentStep } from './agent.js';
import { askStep } from './ask.js';
import { baselineStep } from './baseline.js';
import { claimStep } from './claim.js';
import { clarifyStep } from './clarify.js';
import { deliberateStep } from './deliberate/deliberate.js';
import { deliverStep } from './deliver/deliver.js';
import { deterministicStep } from './deterministic.js';
import { gateStep } from './gate.js';
import { freezeStep } from './pinned/freeze.js';
import { mutateStep } from './pinned/mutate.js';
import { thawStep } from './pinned/thaw.js';
import { precheckStep } from './precheck.js';
import { reportStep } from './report/report.js';
import { reviewStep } from './review.js';
import { runWorkflowStep } from './run.js';
import type { StepType } from './step-type.js';
import { taskStep } from './task/task.js';
import { verifyStep } from './verify.js';
import { waitStep } from './wait.js';

/**
 * Every type of step, by the name that a workflow gives as `type`. Checks, the JSON Schema and the manual go by this.
 */
export const STEP_TYPES: ReadonlyMap<string, StepType> = new Map<string, StepType>([
  ['deterministic', deterministicStep],
  ['deliberate', deliberateStep],
  ['agent', agentStep],
  ['claim', claimStep],
  ['task', taskStep],
  ['clarify', clarifyStep],
  ['baseline', baselineStep],
  ['gate', gateStep],
  ['precheck', precheckStep],
  ['verify', verifyStep],
  ['mutate', mutateStep],
  ['freeze', freezeStep],
  ['thaw', thawStep],
  ['report', reportStep],
  ['review', reviewStep],
  ['ask', askStep],
  ['wait', waitStep],
  ['deliver', deliverStep],
  ['run', runWorkflowStep],
]);

export function stepTypeOf({ type }: WorkflowStep): StepType {
  const found = STEP_TYPES.get(type);
  if (!found) throw new Error(`There is no step type "${type}".`);
  return found;
}

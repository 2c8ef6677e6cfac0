import type { WorkflowStep } from '../workflow/workflow.js';
import type { StepKind } from './step-kind.js';

type Loaders = {
  [Type in WorkflowStep['type']]: () => Promise<{ kind: StepKind<Extract<WorkflowStep, { type: Type }>> }>;
};

/** Each is loaded only if a workflow uses it. */
const STEP_KINDS: Loaders = {
  deterministic: () => import('./deterministic.js'),
  agent: () => import('./agent.js'),
  deliberate: () => import('./deliberate.js'),
  gate: () => import('./gate.js'),
  verify: () => import('./verify-step.js'),
  review: () => import('./review.js'),
  ask: () => import('./ask.js'),
  deliver: () => import('./deliver.js'),
};

export async function kindOf(step: WorkflowStep): Promise<StepKind> {
  return (await STEP_KINDS[step.type]()).kind as StepKind;
}

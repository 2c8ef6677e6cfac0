import type { Step } from '../workflow/workflow.js';
import type { StepKind } from './step-kind.js';

type Loaders = { [Type in Step['type']]: () => Promise<{ kind: StepKind<Extract<Step, { type: Type }>> }> };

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

export async function kindOf(step: Step): Promise<StepKind> {
  return (await STEP_KINDS[step.type]()).kind as StepKind;
}

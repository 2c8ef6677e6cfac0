// In a shared workspace, a step's snapshot holds whatever the steps beside it have written.
import { ancestorsOf } from '../workflow/dependencies.js';
import type { WorkflowStep, Workflow } from '../workflow/workflow.js';

/** Those that are judged by what they alone changed, or whose changes are to be dropped. */
export function stepsThatRunAlone({ sandbox, steps }: Workflow): Set<string> {
  if (sandbox.workspace !== 'shared') return new Set();
  const hasPackage = steps.some(({ type }) => type === 'gate');
  const mayOverlap = (step: WorkflowStep): boolean =>
    !hasPackage &&
    !step.expectChange &&
    (step.type === 'deterministic' || (step.type === 'agent' && !step.scope && !step.readOnly));
  return new Set(steps.filter((step) => !mayOverlap(step)).map(({ name }) => name));
}

/** Whether a step that the guard does not judge can run while an agent does. */
export function mayHoldAgentsWork(workflow: Workflow, step: WorkflowStep): boolean {
  const { sandbox, maxConcurrency, steps } = workflow;
  const alone = stepsThatRunAlone(workflow);
  if (sandbox.workspace !== 'shared' || maxConcurrency === 1 || step.type === 'agent' || alone.has(step.name))
    return false;
  const before = ancestorsOf(step, steps);
  const isBeside = (other: WorkflowStep): boolean =>
    !before.includes(other.name) && !ancestorsOf(other, steps).includes(step.name);
  return steps.some((other) => other.type === 'agent' && !alone.has(other.name) && isBeside(other));
}

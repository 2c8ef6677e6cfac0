// In a shared workspace, a step's snapshot holds whatever the steps beside it have written.
import { ancestorsOf } from '../schema/dependencies.js';
import type { Workflow, WorkflowStep } from '../schema/workflow.js';

/** The steps that no other may run beside: those judged by what they changed, and those whose changes are dropped. */
export function stepsThatRunAlone({ sandbox, steps }: Workflow): Set<string> {
  // Before a delivery the run's commits may be merged with a new base, which no step can be at work on.
  if (sandbox.workspace !== 'shared')
    return new Set(steps.flatMap(({ name, traits }) => (traits.delivers ? name : [])));
  const hasPackage = steps.some(({ traits }) => traits.readsWorkPackage);
  const mayOverlap = (step: WorkflowStep): boolean =>
    !hasPackage && !step.expectChange && !mayDropChanges(step) && step.traits.mayOverlap;
  return new Set(steps.filter((step) => !mayOverlap(step)).map(({ name }) => name));
}

function mayDropChanges({ always, forEach }: WorkflowStep): boolean {
  return always || forEach?.onItemFailure === 'undo';
}

/** Whether a step that the guard does not judge can run while an agent does. */
export function mayHoldAgentsWork(workflow: Workflow, step: WorkflowStep): boolean {
  const { sandbox, maxConcurrency, steps } = workflow;
  const alone = stepsThatRunAlone(workflow);
  if (sandbox.workspace !== 'shared' || maxConcurrency === 1 || step.traits.isAgent || alone.has(step.name))
    return false;
  const before = ancestorsOf(step, steps);
  const isBeside = (other: WorkflowStep): boolean =>
    !before.includes(other.name) && !ancestorsOf(other, steps).includes(step.name);
  return steps.some((other) => other.traits.isAgent && !alone.has(other.name) && isBeside(other));
}

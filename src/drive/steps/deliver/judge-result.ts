import { readTree, treeId } from '../../../git/index.js';
import { shortSha } from '../../../system/index.js';
import { guardDiff } from '../../guard/diff-guard.js';
import { NEEDS_HUMAN } from '../../guard/scope.js';
import type { RunState } from '../../journal/state.js';
import { ancestorsOf } from '../../schema/dependencies.js';
import type { WorkflowStep } from '../../schema/workflow.js';
import type { StepContext } from '../step-type.js';

/** Why the run's result may not be delivered, or null. */
export async function judgeResult({
  repo,
  guard,
  workflow,
  state,
}: Pick<StepContext, 'repo' | 'guard' | 'workflow' | 'state'>): Promise<string | null> {
  const { base, result } = state;
  const [before, after] = await Promise.all([readTree(repo, base), readTree(repo, result)]);
  if (after.has(NEEDS_HUMAN) && after.get(NEEDS_HUMAN)?.oid !== before.get(NEEDS_HUMAN)?.oid) {
    return `The work holds a question for a person, in ${NEEDS_HUMAN}, so it is not finished.`;
  }
  const refusal = await guardDiff(guard, base, result, deliveryScope(workflow.steps, state));
  if (refusal !== null) return refusal;

  const tree = await treeId(repo, result);
  for (const { name } of requiredChecks(workflow.steps, state)) {
    const { status, work = null } = state.steps.get(name) ?? {};
    if (status !== 'completed' || work === null) return `The step ${name} has not passed the work.`;
    const seen = await treeId(repo, work);
    if (seen === tree) continue;
    return (
      `The work (tree ${shortSha(tree)}) is not what the step ${name} passed (tree ${shortSha(seen)}). ` +
      'Make each `verify` and `review` step depend on every step that changes files.'
    );
  }
  return null;
}

/** All that the steps said they may change. For a step that did not say, the paths that the run touched stand in. */
function deliveryScope(steps: readonly WorkflowStep[], { package: workPackage, touched }: RunState): string[] {
  const declared = steps
    .filter(({ traits }) => traits.changes === 'kept')
    .flatMap(({ traits }) => traits.scope ?? (traits.isAgent ? workPackage?.scope : null) ?? touched);
  return [...new Set([...(workPackage?.scope ?? []), ...declared])];
}

/**
 * The steps that must have passed exactly these files. If none runs the tests, that includes the last step that changed
 * files, provided that it has a `verification`.
 */
export function requiredChecks(steps: readonly WorkflowStep[], state: RunState): WorkflowStep[] {
  const judges = steps.filter(({ name, traits }) => traits.judges && !state.steps.get(name)?.bypassed);
  if (judges.some(({ traits }) => traits.judges === 'tests')) return judges;
  const changers = steps.filter(({ name }) => state.steps.get(name)?.start !== state.steps.get(name)?.work);
  const builtOn = new Set(changers.flatMap((step) => ancestorsOf(step, steps)));
  const last = changers.filter(({ name, verification }) => verification !== null && !builtOn.has(name));
  return [...judges, ...last];
}

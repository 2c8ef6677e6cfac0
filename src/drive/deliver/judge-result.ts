import { readTree } from '../../git/read-tree.js';
import { treeId } from '../../git/work/trees.js';
import { shortSha } from '../../system/words.js';
import { guardDiff } from '../guard/guard-diff.js';
import { NEEDS_HUMAN } from '../guard/scope.js';
import type { ActiveRun } from '../run/run.js';
import type { RunState } from '../run/state.js';
import { ancestorsOf } from '../workflow/dependencies.js';
import type { WorkflowStep } from '../workflow/workflow.js';

/** Why the result of `state` may not be delivered, or null. */
export async function judgeResult(run: ActiveRun, state: RunState): Promise<string | null> {
  const { project, workflow } = run;
  const { base, result } = state;
  const [before, after] = await Promise.all([readTree(project.repo, base), readTree(project.repo, result)]);
  if (after.has(NEEDS_HUMAN) && after.get(NEEDS_HUMAN)?.oid !== before.get(NEEDS_HUMAN)?.oid) {
    return `The work holds a question for a person, in ${NEEDS_HUMAN}, so it is not finished.`;
  }
  const refusal = await guardDiff(run, base, result, scopeOf(workflow.steps, state));
  if (refusal !== null) return refusal;

  const tree = await treeId(project.repo, result);
  for (const { name } of witnesses(workflow.steps, state)) {
    const { status, work = null } = state.steps.get(name) ?? {};
    if (status !== 'completed' || work === null) return `The step ${name} has not passed the work.`;
    const seen = await treeId(project.repo, work);
    if (seen === tree) continue;
    return (
      `The work (tree ${shortSha(tree)}) is not what the step ${name} passed (tree ${shortSha(seen)}). ` +
      'Make each `verify` and `review` step depend on every step that changes files.'
    );
  }
  return null;
}

export function isCheck({ type }: WorkflowStep): boolean {
  return type === 'verify' || type === 'review';
}

/** What was declared. If a step that can change files declared nothing, what was touched stands in for it. */
function scopeOf(steps: readonly WorkflowStep[], { package: workPackage, touched }: RunState): string[] {
  const declared = steps.flatMap((step) => {
    if (step.type === 'agent') return step.readOnly ? [] : [step.scope ?? workPackage?.scope ?? touched];
    if (step.type === 'gate') return [[step.file]];
    return isCheck(step) || step.type === 'ask' || step.type === 'deliver' ? [] : [touched];
  });
  return [...new Set([...(workPackage?.scope ?? []), ...declared.flat()])];
}

/** The steps that must have seen the very result. With no `verify` step, the last change's own verification is one. */
function witnesses(steps: readonly WorkflowStep[], state: RunState): WorkflowStep[] {
  if (steps.some(({ type }) => type === 'verify')) return steps.filter(isCheck);
  const changers = steps.filter(({ name }) => state.steps.get(name)?.start !== state.steps.get(name)?.work);
  const builtOn = new Set(changers.flatMap((step) => ancestorsOf(step, steps)));
  const last = changers.filter(({ name, verification }) => verification !== null && !builtOn.has(name));
  return [...steps.filter(isCheck), ...last];
}

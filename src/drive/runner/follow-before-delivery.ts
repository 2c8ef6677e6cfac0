import { listRemote, treeId } from '../../git/index.js';
import { shortSha } from '../../system/index.js';
import { findOrigin } from '../project/origin.js';
import type { Workflow } from '../schema/workflow.js';
import { deliveryBranch, pushedCommit } from '../steps/deliver/branches.js';
import { requiredChecks } from '../steps/deliver/judge-result.js';
import type { ActiveRun } from './active-run.js';
import { followBase, remoteTip } from './follow-base.js';

/** On a busy branch the tip may move during every verification. */
const MOST_MERGES = 3;

/** `merged`: steps have to run again first. `parked`: the run has stopped on a conflict. */
type Followed = 'merged' | 'parked' | null;

export function delivers({ steps }: Workflow, names: readonly string[]): boolean {
  return steps.some(({ name, traits }) => traits.delivers && names.includes(name));
}

/**
 * Gives the function that merges the work with the target branch's tip, before a step that delivers is started.
 * Such a step runs alone, so no other is at work on the old commits.
 */
export function baseFollower(run: ActiveRun, signal: AbortSignal): () => Promise<Followed> {
  const { project, workflow, journal, stepContext: context } = run;
  const { repo } = project;
  let merges = 0;

  return async () => {
    const { state } = journal;
    if (!context.mayPush || state.pauses.keepsBase) return null;
    if ((await treeId(repo, state.base)) === (await treeId(repo, state.result))) return null;
    const remote = (await findOrigin({ ...project, signal }))?.remote;
    const tip = remote && (await remoteTip(project, remote, state.branch));
    if (!remote || !tip || tip === state.base) return null;
    // A delivery that was cut short after its push is finished as it is.
    const isPushed = (await listRemote(repo, remote, [`refs/heads/${deliveryBranch(context)}`])).size > 0;
    if (isPushed && pushedCommit(context) === null) return null;

    const moved = `${state.branch ?? 'The default branch'} has moved to ${shortSha(tip)}.`;
    const obstacle = whyNotMerge(run, merges);
    if (obstacle !== null) {
      context.notify(`${moved} ${obstacle}, so it is delivered on ${shortSha(state.base)}, where it was checked.`);
      return null;
    }
    const entry = await followBase(project, { id: context.runId, state, steps: workflow.steps }, remote, {
      orDefault: true,
    });
    if (entry === null) return null;
    await journal.append(entry);
    if (entry.type !== 'base-merged') return 'parked';
    merges++;
    const again = entry.again.length > 0 ? ` These steps run again: ${entry.again.join(', ')}.` : '';
    context.notify(`${moved} The work is merged with it.${again}`);
    return 'merged';
  };
}

function whyNotMerge({ workflow, journal }: ActiveRun, merges: number): string | null {
  if (merges >= MOST_MERGES) return `The work has been merged with it ${merges} times`;
  // A step's `verification` cannot be repeated without the step's work.
  const once = requiredChecks(workflow.steps, journal.state).find(({ traits }) => !traits.judges);
  return once ? `With no \`verify\` step, only ${once.name} can check the work` : null;
}

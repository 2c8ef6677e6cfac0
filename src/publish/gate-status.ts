// Which status a run sets, and what that says.
import { type GitHub, MAX_DESCRIPTION, type Status, type StatusContext, listStatuses } from '../github/index.js';
import { verdictInBrief } from '../report/index.js';
import type { Report, SwarmVerdict } from '../review/index.js';
import type { OwnComments } from './comments/own-comments.js';
import { type Destination, isLocal } from './destination.js';

const STATES: Record<SwarmVerdict, Status['state']> = { passed: 'success', failed: 'failure', error: 'error' };
const AWAITED = 'The probes have run. Waiting for a maintainer to comment /review-swarm review';

export function gateContext(trial: boolean): StatusContext {
  return trial ? 'review-swarm/advisory' : 'review-swarm';
}

export function contextOf(to: Destination, trial: boolean): StatusContext {
  return isLocal(to) ? to.context : gateContext(trial);
}

/** A status has no neutral state, so a trial's failed review is `success`, and its description tells the truth. */
export function finalStatus(report: Report, { approval }: Destination): Pick<Status, 'state' | 'description'> {
  if (approval === 'awaited' && report.verdict !== 'failed')
    return { state: 'pending', description: verdictInBrief(report, MAX_DESCRIPTION, AWAITED) };
  const isForgiven = report.enforced === false && report.verdict === 'failed';
  return {
    state: isForgiven ? 'success' : STATES[report.verdict],
    description: verdictInBrief(report, MAX_DESCRIPTION),
  };
}

/**
 * For a run that ends without having read the config: what the runs before it were. `none` if none set a status on this
 * commit, nor left a trial's comment. A required pass that still stands makes it `enforced`, so that it is taken down.
 */
export async function earlierRuns(
  github: GitHub,
  sha: string,
  comments: OwnComments | null,
): Promise<'enforced' | 'trial' | 'none'> {
  const [statuses, own] = await Promise.all([listStatuses(github, sha), comments?.list(github)]);
  const required = statuses.findLast(({ context }) => context === gateContext(false));
  const advisory = statuses.findLast(({ context }) => context === gateContext(true));
  if (required && (required.state === 'success' || required.id > (advisory?.id ?? 0))) return 'enforced';
  return advisory || own?.some(({ state }) => state.trial) ? 'trial' : 'none';
}

/** A warning if a trial's commit has the required status, which the trial will never bring up to date. */
export async function leftoverStatus(github: GitHub, sha: string): Promise<string | null> {
  const required = (await listStatuses(github, sha)).findLast(({ context }) => context === gateContext(false));
  if (!required) return null;
  return (
    `This commit also has the status \`review-swarm\` (${required.state}), from an earlier run or from a step of the ` +
    'workflow. A trial never changes that status, so do not require it while the config says `enforce: false`.'
  );
}

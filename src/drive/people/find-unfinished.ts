import { listOwnBranchPulls } from '../../github/list-own-branch-pulls.js';
import { findOrigin } from '../deliver/find-origin.js';
import type { DriveProject } from '../run/open-project.js';
import { remoteRuns } from './run-ref.js';

/** What earlier ticks have left open, a sentence for each. It only reads, so it cannot get in an answer's way. */
export async function findUnfinished(project: DriveProject): Promise<string[]> {
  const origin = await findOrigin(project);
  if (origin === null) return [];
  // In this order, because a run opens its pull request before it gives up its ref.
  const runs = await remoteRuns(project, origin.remote);
  const pulls = origin.github ? await listOwnBranchPulls(origin.github, 'drive/') : [];
  return [
    ...runs.map((id) => `The run ${id} is parked, or its work is not delivered yet.`),
    ...pulls.map((url) => `The pull request ${url} is still open.`),
  ];
}

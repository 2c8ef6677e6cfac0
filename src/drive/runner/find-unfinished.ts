import { listOwnBranchPulls } from '../../github/index.js';
import { messageOf } from '../../system/index.js';
import { findRun } from '../handover/find-run.js';
import { RemoteRun, remoteRuns } from '../handover/remote-run.js';
import { hasEnded, hasExpired } from '../journal/question.js';
import { findOrigin } from '../project/origin.js';
import type { DriveProject } from '../project/project.js';
import { KEPT_MS } from './clean-up.js';
import { endIfExpired } from './resume-run.js';

/**
 * What a scheduled tick waits for, with a sentence for each: the runs on the remote that can go on, and the open pull
 * requests of earlier runs. On the way it ends runs whose question has expired, and drops those that failed long ago.
 */
export async function findUnfinished(project: DriveProject): Promise<string[]> {
  const origin = await findOrigin(project);
  if (origin === null) return [];
  // In this order, because a run opens its pull request before it gives up its ref.
  const runs: string[] = [];
  for (const id of await remoteRuns(project, origin.remote)) {
    if (!(await isOver(project, id, new RemoteRun(project, origin.remote, id)))) runs.push(id);
  }
  const pulls = origin.github ? await listOwnBranchPulls(origin.github, 'drive/') : [];
  return [
    ...runs.map((id) => `The run ${id} is parked, or its work is not delivered yet.`),
    ...pulls.map((url) => `The pull request ${url} is still open.`),
  ];
}

/** A run that cannot be read, or that could not be ended, may still go on. */
async function isOver(project: DriveProject, id: string, ref: RemoteRun): Promise<boolean> {
  const warn = (error: unknown): void => project.onWarning(`The run ${id} was left as it is: ${messageOf(error)}`);
  try {
    const { commit, state } = await ref.peek();
    if (state === null) return false;
    if (hasExpired(state, Date.now())) {
      await endIfExpired(project, await findRun(project, id), state);
      const report = await project.runs.report(id);
      if (hasEnded(report)) project.onProgress({ kind: 'notice', text: `The run ${id} has ended. ${report.reason}` });
      return hasEnded(report);
    }
    if (hasEnded(state) && state.at < Date.now() - KEPT_MS) await ref.remove(commit).catch(warn);
    return hasEnded(state);
  } catch (error) {
    warn(error);
    return false;
  }
}

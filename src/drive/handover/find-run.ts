import { mkdir } from 'node:fs/promises';
import { listOwnBranchPulls } from '../../github/index.js';
import { UserError } from '../../system/index.js';
import { findOrigin } from '../project/origin.js';
import type { DriveProject } from '../project/project.js';
import { lockRun } from '../project/run-lock.js';
import { RemoteRun, isOnRemote, remoteRuns } from './remote-run.js';

/** `name` is an id, or `latest`. A run that is not on this machine is fetched from the remote. */
export async function findRun(project: DriveProject, name: string): Promise<string> {
  const { runs } = project;
  const ids = await runs.ids();
  const isHere = name === 'latest' ? ids.length > 0 : ids.includes(name);
  const origin = isHere ? null : await findOrigin(project);
  const kept = origin ? await remoteRuns(project, origin.remote) : [];
  const id = name === 'latest' ? kept.at(-1) : kept.find((each) => each === name);
  if (id !== undefined) {
    await mkdir(runs.dirOf(id), { recursive: true, mode: 0o700 });
    await refreshRun(project, id);
  } else if (origin && ids.length === 0) {
    const known = kept.length > 0 ? `The remote keeps ${kept.join(', ')}.` : 'A run that has ended is not kept there.';
    throw new UserError(`There is no run "${name}" here or on the remote. ${known}`);
  }
  return runs.find(name);
}

/** Fetches what other machines have done with a run. */
export async function refreshRun(project: DriveProject, id: string): Promise<void> {
  const origin = await findOrigin(project);
  if (origin === null) return;
  const unlock = await lockRun(project.runs.dirOf(id));
  const isKept = await new RemoteRun(project, origin.remote, id).pull().finally(unlock);
  if (!isKept && isOnRemote(project, id)) project.onProgress({ kind: 'notice', text: goneFromRemote(id) });
}

export function goneFromRemote(id: string): string {
  return `The run ${id} is no longer on the remote: it has ended on another machine, or was dropped.`;
}

/** The runs on the remote and the open pull requests of earlier runs, with a sentence for each. It changes nothing. */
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

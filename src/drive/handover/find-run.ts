import type { Remote } from '../../git/index.js';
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
  const id =
    origin && name === 'latest' ? await newest(project, origin.remote, kept) : kept.find((each) => each === name);
  if (id !== undefined) {
    await runs.makeFolder(id);
    await refreshRun(project, id);
  } else if (origin && ids.length === 0) {
    const known =
      kept.length > 0
        ? `The remote keeps ${kept.join(', ')}.`
        : 'A run is kept there only once it has stopped, and not after it has completed or been cancelled.';
    throw new UserError(`There is no run "${name}" here or on the remote. ${known}`);
  }
  return runs.find(name);
}

async function newest(project: DriveProject, remote: Remote, ids: readonly string[]): Promise<string | undefined> {
  if (ids.length < 2) return ids[0];
  const runs: { id: string; at: number }[] = [];
  for (const id of ids) {
    const { state } = await new RemoteRun(project, remote, id).peek();
    if (!ids.includes(state?.parent ?? '')) runs.push({ id, at: state?.startedAt ?? 0 });
  }
  return runs.sort((a, b) => a.at - b.at).at(-1)?.id;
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

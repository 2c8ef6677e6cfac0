import { isDeepStrictEqual } from 'node:util';
import { listRemote } from '../../git/index.js';
import type { RunReport } from '../../report/index.js';
import { UserError, listSome, messageOf } from '../../system/index.js';
import { refreshRun } from '../handover/find-run.js';
import { isOnRemote, portableInputs, remoteRuns } from '../handover/remote-run.js';
import { readJournal } from '../journal/journal.js';
import { findOrigin } from '../project/origin.js';
import { type DriveProject, isOnActions } from '../project/project.js';
import { checkRunId } from '../project/run-id.js';
import { RunBusy, isLocked, whenFree } from '../project/run-lock.js';
import type { RunInputs } from '../project/run-store.js';
import { resumeRun } from './resume-run.js';
import { startRun } from './start-run.js';

/**
 * Starts the run `id` unless it exists. If it does, the result is that run's: this waits for a process that is working
 * on it, and goes on with it if it was interrupted.
 */
export async function startOnce(
  project: DriveProject,
  inputs: RunInputs,
  id: string,
  onRunId?: (id: string) => void,
): Promise<RunReport> {
  const { runs, signal } = project;
  const notify = (text: string): void => project.onProgress({ kind: 'notice', text });
  const ids = await runs.ids();
  checkRunId(id, ids);
  const isKept = !ids.includes(id) && (await isKeptOnRemote(project, id));
  let isAnnounced = false;

  async function startOrJoin(): Promise<RunReport> {
    if ((await runs.startOf(id)) === null) {
      if (!isKept) return startRun(project, inputs, { id, onRunId });
      await runs.makeFolder(id);
      await refreshRun(project, id);
    }
    if (!isAnnounced) {
      await refuseOtherInputs(project, id, inputs);
      notify(`The run ${id} exists already, so no other is started.`);
      onRunId?.(id);
      isAnnounced = true;
    }
    if (await isLocked(runs.dirOf(id))) throw new RunBusy(`Another process is working on the run ${id}.`);
    if (!isOnRemote(project, id)) return resumeRun(project, id);
    // Another machine may be working on it, and only `resume` takes a run away from one.
    await refreshRun(project, id);
    return (await readJournal(runs.dirOf(id))).state?.status === 'running' ? runs.report(id) : resumeRun(project, id);
  }
  return whenFree(startOrJoin, () => notify(`Waiting for the process that is working on ${id}.`), signal);
}

/** It refuses the id of a run that has left only its branch there. Away from Actions, a run can start offline. */
async function isKeptOnRemote(project: DriveProject, id: string): Promise<boolean> {
  const remote = (await findOrigin(project))?.remote;
  if (!remote) return false;
  const listed = await Promise.all([
    remoteRuns(project, remote),
    listRemote(project.repo, remote, [`refs/heads/drive/${id}`]),
  ]).catch((error: unknown) => {
    if (isOnActions(project)) throw error;
    project.onWarning(`The remote could not be asked whether it has a run ${id}: ${messageOf(error)}`);
    return null;
  });
  if (listed === null) return false;
  const [kept, branches] = listed;
  checkRunId(id, kept);
  if (kept.includes(id) || branches.size === 0 || (await project.runs.startOf(id)) !== null) return kept.includes(id);
  throw new UserError(
    `The remote has the branch drive/${id}, so a run with this id has delivered its work from another machine. Nothing was started. For a new run, choose another id.`,
  );
}

async function refuseOtherInputs(project: DriveProject, id: string, given: RunInputs): Promise<void> {
  const stored = await project.runs.inputsOf(id);
  // The inputs of a run that came from the remote have their secrets masked, and their paths changed.
  const comparable = async (inputs: RunInputs): Promise<Record<string, unknown>> =>
    partsOf(isOnRemote(project, id) ? await portableInputs(inputs, project) : inputs);
  const [was, now] = [await comparable(stored), await comparable(given)];
  const differing = Object.keys({ ...was, ...now }).filter((part) => !isDeepStrictEqual(was[part], now[part]));
  if (differing.length === 0) return;
  throw new UserError(
    `There is a run ${id} already, and this request differs from it in ${listSome(differing, 10)}. Choose another id, or see that run with \`review-swarm drive status ${id}\`.`,
  );
}

/** What makes two requests the same, by the name that a person knows each part by. Where the files lie is no part. */
function partsOf({ files, choices, deliver }: RunInputs): Record<string, unknown> {
  return {
    'the workflow file or its policy': JSON.stringify(files, (key, value: unknown) =>
      key === 'file' ? undefined : value,
    ),
    '--workflow': choices.workflow,
    '--model': choices.models,
    '--no-deliver': deliver,
    ...Object.fromEntries(Object.entries(choices.vars).map(([name, value]) => [`the variable ${name}`, value])),
  };
}

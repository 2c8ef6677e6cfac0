import { isAncestor, keepCommit, workRef } from '../../git/index.js';
import type { RunReport } from '../../report/index.js';
import { UserError } from '../../system/index.js';
import { findOrigin } from '../project/origin.js';
import type { DriveProject } from '../project/project.js';
import { whenFree } from '../project/run-lock.js';
import { tipOf } from '../runner/follow-base.js';
import { resumeRun } from '../runner/resume-run.js';
import { startOnce } from '../runner/start-once.js';
import { type AllowedWorkflow, withTask } from './allowed-workflows.js';
import type { Task } from './task-store.js';

/** Starts the task's run from the tip of `branch`, or goes on with that run, until it stops. */
export async function runTask(
  project: DriveProject,
  { id, task, workflow }: Task,
  { branch, allowed }: { branch: string; allowed: readonly AllowedWorkflow[] },
): Promise<RunReport> {
  if ((await project.runs.startOf(id)) !== null) {
    const onWait = (): void =>
      project.onProgress({ kind: 'notice', text: 'Waiting for another process that has the run.' });
    const { deliver } = await project.runs.inputsOf(id);
    return whenFree(() => resumeRun({ ...project, followsRemote: deliver }, id), onWait, project.signal);
  }
  const inputs = allowed.find(({ name }) => name === workflow)?.inputs;
  if (!inputs)
    throw new UserError(`The server no longer allows the workflow ${workflow}. Send the task again with another.`);
  // The refs of a run that has no folder are pruned.
  await project.runs.makeFolder(id);
  const base = await currentTip(project, id, branch, inputs.deliver);
  await keepCommit(project.clone, workRef(id, 'tip'), base);
  return startOnce({ ...project, start: { base, branch } }, withTask(inputs, task), id);
}

/** The remote's, since nobody pulls in a server's clone. A run that pushes nothing may use commits that are only here. */
async function currentTip(project: DriveProject, id: string, branch: string, pushes: boolean): Promise<string> {
  const remote = (await findOrigin(project))?.remote;
  const there = remote ? await tipOf(project, id, branch, remote) : null;
  const here = await tipOf(project, id, branch, null);
  const isAhead = !pushes && here !== null && there !== null && (await isAncestor(project.repo, there, here));
  const tip = isAhead ? here : (there ?? here);
  if (tip === null) throw new UserError(`The branch ${branch} is gone. Start the server again, on another branch.`);
  return tip;
}

import { warning } from '@actions/core';
import { type Invocation, withProgress } from '../cli/index.js';
import {
  type DriveOptions,
  type DriveProject,
  drive,
  findStopped,
  findUnfinished,
  isOnRemote,
  openProject,
} from '../drive/index.js';
import { type RunReport, plainText } from '../report/index.js';
import { chooseTick } from './choose-tick.js';
import { type ActionJob, readEvent } from './read-event.js';
import { type Inputs, requireToken, secretsIn } from './read-inputs.js';
import { concludeTick, showTick, showWaiting } from './show-tick.js';

/** The mode `drive`. */
export async function driveEvent(job: ActionJob, inputs: Inputs): Promise<void> {
  const env = Object.fromEntries(Object.entries(job.env).filter(([name]) => !name.startsWith('INPUT_')));
  const tick = chooseTick(await readEvent(env), inputs);
  requireToken(env);
  const cwd = env.GITHUB_WORKSPACE || job.cwd;
  // One stream, so that the runner reads the groups in order.
  const log = { write: (text: string) => process.stdout.write(text) };
  const invocation: Invocation = { cwd, startDir: cwd, env, signal: job.signal, stdout: log, stderr: log };
  const onWarning = (text: string): void => warning(plainText(text));

  await withProgress(invocation, async (shown) => {
    const options = { ...shown, requireModel: true, onWarning, withheld: secretsIn(env) };
    const project = await openProject(options);
    if ('run' in tick) return driveAndShow(project, { ...options, ...tick });
    const vars = { ...inputs.vars, ...(tick.task && { task: tick.task }) };
    const isAskedFor = Object.keys(vars).length > 0;
    const stopped = isAskedFor ? null : await findStopped(project);
    if (stopped !== null) return driveAndShow(project, { ...options, run: stopped });
    const unfinished = isAskedFor ? [] : await findUnfinished(project);
    if (unfinished.length > 0) return showWaiting(unfinished, env);
    const file = inputs.workflow || 'shipped:drive';
    return driveAndShow(project, { ...options, file, vars, models: inputs.models });
  });
}

/** A run that ends in an error is shown too: its id is what a person needs to resume it. */
async function driveAndShow(project: DriveProject, options: DriveOptions): Promise<void> {
  const show = (report: RunReport): Promise<void> => showTick(report, isOnRemote(project, report.run), project.env);
  let id: string | undefined;
  const report = await drive({ ...options, onRunId: (known) => (id = known) }).catch(async (error: unknown) => {
    const stopped = id === undefined ? null : await project.runs.report(id).catch(() => null);
    if (stopped) await show(stopped);
    throw error;
  });
  await show(report);
  concludeTick(report, options.cancel === true);
}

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
import { connect } from '../github/index.js';
import { type RunReport, plainText } from '../report/index.js';
import { chooseTick } from './choose-tick.js';
import { varsOfLabelledIssue } from './labelled-issue.js';
import { type ActionJob, readEvent } from './read-event.js';
import { type Inputs, requireToken, secretsIn } from './read-inputs.js';
import { concludeTick, showSkipped, showTick, showWaiting } from './show-tick.js';

/** The mode `drive`. */
export async function driveEvent(job: ActionJob, inputs: Inputs): Promise<void> {
  const env = Object.fromEntries(Object.entries(job.env).filter(([name]) => !name.startsWith('INPUT_')));
  const event = await readEvent(env);
  const tick = chooseTick(event, inputs);
  const connection = { repo: event.repo, token: requireToken(env), env, signal: job.signal };
  const request = 'label' in tick ? await varsOfLabelledIssue(await connect(connection), event, tick.label) : tick;
  if ('skip' in request) return showSkipped(request.skip, env);
  const cwd = env.GITHUB_WORKSPACE || job.cwd;
  // One stream, so that the runner reads the groups in order.
  const log = { write: (text: string) => process.stdout.write(text) };
  const invocation: Invocation = { cwd, startDir: cwd, env, signal: job.signal, stdout: log, stderr: log };
  const onWarning = (text: string): void => warning(plainText(text));

  await withProgress(invocation, async (shown) => {
    const options = { ...shown, requireModel: true, onWarning, withheld: secretsIn(env) };
    const project = await openProject(options);
    if ('run' in request) return driveAndShow(project, { ...options, ...request });
    const vars = { ...inputs.vars, ...(request.task && request) };
    const isAskedFor = Object.keys(vars).length > 0;
    const stopped = isAskedFor ? null : await findStopped(project);
    if (stopped !== null) return driveAndShow(project, { ...options, run: stopped });
    const unfinished = isAskedFor ? [] : await findUnfinished(project);
    if (unfinished.length > 0) return showWaiting(unfinished, env);
    const file = inputs.workflow || ('label' in tick ? 'shipped:team' : 'shipped:drive');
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

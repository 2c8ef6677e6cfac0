import { warning } from '@actions/core';
import { findRun } from '../../drive/people/find-run.js';
import { findUnfinished } from '../../drive/people/find-unfinished.js';
import { isOnRemote } from '../../drive/people/run-ref.js';
import type { DriveProject } from '../../drive/run/open-project.js';
import { startRun } from '../../drive/run/own-run.js';
import { resumeRun } from '../../drive/run/resume-run.js';
import type { RunReport } from '../../report/drive/run-report.js';
import { plainText } from '../../report/sanitise.js';
import { packagePath } from '../../system/package-path.js';
import { readInputs, withProject } from '../drive/with-project.js';
import type { Invocation } from '../invocation.js';
import { chooseTick } from './choose-tick.js';
import { readEvent } from './read-event.js';
import { type Inputs, requireToken, secretsIn } from './read-inputs.js';
import type { Job } from './review-event.js';
import { concludeTick, showTick, showWaiting } from './show-tick.js';

/** The mode `drive`. */
export async function driveEvent(job: Job, inputs: Inputs): Promise<void> {
  const env = Object.fromEntries(Object.entries(job.env).filter(([name]) => !name.startsWith('INPUT_')));
  const tick = chooseTick(await readEvent(env), inputs);
  requireToken(env);
  const cwd = env.GITHUB_WORKSPACE || job.cwd;
  // One stream, so that the runner reads the groups in order.
  const log = { write: (text: string) => process.stdout.write(text) };
  const invocation: Invocation = { cwd, startDir: cwd, env, signal: job.signal, stdout: log, stderr: log };
  const onWarning = (text: string): void => warning(plainText(text));

  const work = async (project: DriveProject): Promise<void> => {
    if ('run' in tick) {
      const id = await findRun(project, tick.run);
      return show(project, resumeRun(project, id, tick.answer), async () => id);
    }
    const unfinished = tick.task ? [] : await findUnfinished(project);
    if (unfinished.length > 0) return showWaiting(unfinished, env);
    const file = inputs.workflow || packagePath('workflows', 'drive.yaml');
    const flags = {
      file,
      format: 'text',
      var: tick.task ? { task: tick.task } : undefined,
      model: inputs.models,
    } as const;
    const [given, earlier] = await Promise.all([readInputs(flags, invocation, project.root), project.runs.ids()]);
    const newRun = async (): Promise<string | undefined> =>
      (await project.runs.ids()).find((id) => !earlier.includes(id));
    return show(project, startRun(project, given), newRun);
  };
  await withProject(invocation, work, { requireModel: true, onWarning, withheld: secretsIn(env) });
}

/** A run that ends in an error is shown too: its id is what a person needs to resume it. */
async function show(
  project: DriveProject,
  running: Promise<RunReport>,
  findId: () => Promise<string | undefined>,
): Promise<void> {
  const { runs, env } = project;
  const report = await running.catch(async (error: unknown) => {
    const id = await findId();
    const stopped = id === undefined ? null : await runs.report(id).catch(() => null);
    if (stopped) await showTick(stopped, isOnRemote(project, stopped.run), env);
    throw error;
  });
  await showTick(report, isOnRemote(project, report.run), env);
  concludeTick(report);
}

import type { RunReport } from '../../report/index.js';
import { UserError, clip, createRedactor, withDeadline } from '../../system/index.js';
import type { Cancellation } from '../journal/entries.js';
import { dropCancelRequest, requestCancel } from '../project/cancel-request.js';
import { type DriveProject, personOf } from '../project/project.js';
import { whenFree } from '../project/run-lock.js';
import { cleanUp } from './clean-up.js';
import { type ReopenedRun, reopenRun } from './reopen-run.js';

const MOST_WAIT_MS = 120_000;
const REASON_CHARACTERS = 5000;

/** The run's process has not let go of it. The request stands, and whoever owns the run next honours it. */
class StillRunning extends UserError {}

/** Ends a run as failed. A process that is working on it is asked to stop. It needs none of the workflow's keys. */
export async function cancelRun(project: DriveProject, id: string, why?: string): Promise<RunReport> {
  const { runs, env, onProgress } = project;
  const reason = why === undefined ? null : clip(await createRedactor(env).text(why.trim()), REASON_CHARACTERS);
  const entry: Cancellation = { type: 'cancelled', by: await personOf(project), reason };
  const notify = (text: string): void => onProgress({ kind: 'notice', text });

  /** By now the run has ended, through the request or before it. */
  async function conclude({ journal: { state }, remote, isGone, claim }: ReopenedRun): Promise<void> {
    if (state.status === 'completed') throw new UserError(`The run ${id} has completed, so it cannot be cancelled.`);
    if (state.cancelledBy !== null) return;
    // The remote keeps a failed run for a retry, which is no longer wanted.
    if (state.status !== 'failed' || (remote && !isGone)) await claim(entry);
    else notify(`The run ${id} had failed already.`);
  }
  const tooSlow = (): Error =>
    new StillRunning(
      `The process that runs ${id} has been asked to stop, and has not. End it, and cancel the run again.`,
    );
  const onWait = (): void => notify(`Waiting for the process that runs ${id} to stop.`);

  await requestCancel(runs.dirOf(id), entry);
  const report = await withDeadline(project.signal, MOST_WAIT_MS, tooSlow, (signal) =>
    whenFree(() => reopenRun(project, id, conclude), onWait, signal),
  ).catch(async (error: unknown) => {
    if (!(error instanceof StillRunning)) await dropCancelRequest(runs.dirOf(id));
    throw error;
  });
  await cleanUp(project);
  return report;
}

import type { StepStatus } from '../../report/drive/run-report.js';
import { StepFailure } from '../../sandbox/step-failure.js';
import type { ActiveRun } from './run.js';

/** How the first preparation shows among the steps. No step can have this name. */
export const PREPARING = '(prepare)';

/** Runs every preparation once, in a sandbox of its own, so that one which fails stops the run before any step. */
export async function prepareFirst(
  run: Pick<ActiveRun, 'workflow' | 'sandboxes' | 'openLog' | 'project'>,
  commit: string,
  signal: AbortSignal,
): Promise<void> {
  const prepare = run.workflow.prepare.map(({ name }) => name);
  if (prepare.length === 0) return;
  const log = run.openLog(PREPARING);
  const startedAt = Date.now();
  let status: StepStatus = 'completed';
  run.project.onProgress({ kind: 'started', step: PREPARING, attempt: 1 });
  try {
    const request = { name: PREPARING, start: commit, from: commit, prepare, log: log.write, signal };
    await (await run.sandboxes.open(request)).close();
  } catch (error) {
    status = error instanceof StepFailure ? 'failed' : 'pending';
    throw error;
  } finally {
    await log.close();
    run.project.onProgress({ kind: 'ended', step: PREPARING, status, durationMs: Date.now() - startedAt });
  }
}

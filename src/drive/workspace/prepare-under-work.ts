import { StepFailure } from '../../sandbox/step-failure.js';
import type { Workspace } from '../../sandbox/workspace.js';
import type { SandboxRequest } from './step-sandbox.js';

/**
 * Answers a preparation that failed on the files of an earlier attempt, as it does after a resume if that attempt broke
 * the build. The step goes on as it would have with no stop: prepared for its start, with its work on top.
 */
export async function prepareUnderWork(
  error: unknown,
  workspace: Workspace,
  { start, from, log, signal }: SandboxRequest,
  prepare: () => Promise<void>,
): Promise<void> {
  if (from === start || signal.aborted || !(error instanceof StepFailure)) throw error;
  log("prepare: that failed on the last attempt's work, so it is done without that work\n");
  await workspace.putBack(start);
  await prepare();
  await workspace.putBack(from);
}

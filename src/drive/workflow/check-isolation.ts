import { chooseIsolation } from '../../sandbox/isolation/choose-isolation.js';
import type { Environment } from '../../system/environment.js';
import { UserError } from '../../system/errors.js';
import { type WorkflowDraft, preparationsOf } from './schema/read-draft.js';
import type { DraftStep } from './schema/read-steps.js';

/** Reports what needs isolation and would not get it. Resolves to whether the run is isolated. */
export async function checkIsolation(
  draft: WorkflowDraft,
  steps: readonly DraftStep[],
  { env, signal }: { env: Environment; signal: AbortSignal },
): Promise<boolean> {
  const wanted = draft.settings.sandbox.isolation;
  const setting = draft.at.get('sandbox', 'isolation');
  // What was meant by a value that has been refused is not known.
  if (setting.present && String(setting.value).trim() !== wanted) return false;
  const isolation = await chooseIsolation(wanted, env, signal).catch((error: unknown) => {
    signal.throwIfAborted();
    if (!(error instanceof UserError)) throw error;
    setting.report(error.message);
  });
  if (isolation?.kind !== 'none') return isolation !== undefined;

  const cure = isolation.lacking ?? 'Set sandbox.isolation to bubblewrap.';
  for (const { at, value, uses } of [...preparationsOf(draft, steps), ...steps]) {
    // An action runs in the runner, which holds it to `network` by itself.
    if (value.network || uses.commands.length + uses.agents.length === 0) continue;
    at.get('network').report(`Only isolation can take the network away, and this run would have none. ${cure}`);
  }
  const withAgent = steps.find(({ uses }) => uses.agents.length > 0);
  if (wanted === 'auto' && withAgent) {
    withAgent.at.report(
      `An agent does not run without isolation unless the file says so, and none is available. ${cure} To let agents use this machine as you can, set sandbox.isolation to none.`,
    );
  }
  return false;
}

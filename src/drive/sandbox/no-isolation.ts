import { StepFailure } from '../step-failure.js';
import type { Host } from './host.js';
import { type Launch, openShell } from './open-shell.js';
import type { Isolation } from './sandbox.js';
import { supervise } from './supervise.js';

/** Commands get a scrubbed environment and private folders, and can still reach all that the runner can. */
export function noIsolation({ bash, tools, basics }: Host, lacking: string | null): Isolation {
  const launch: Launch = async (argv, options) => {
    if (options.network === false) {
      const cure = lacking ?? 'Set `sandbox.isolation: bubblewrap`, or remove `network: false`.';
      throw new StepFailure(`\`network: false\` cannot be enforced without isolation. ${cure}`);
    }
    const { code, stdout, stderr } = await supervise(argv, { ...options, bash, tools, sweep: true });
    return { code, stdout, stderr };
  };
  return { kind: 'none', lacking, shell: (setup) => openShell(setup, basics, launch) };
}

import { type HostedTarget, findClone } from '../git/index.js';
import { readExpected } from '../review/index.js';
import type { ActionJob } from './read-event.js';

/** For a job that may end before any review. It fetches, and runs nothing. A config that cannot be read is no trial. */
export async function isTrial({ cwd, env, signal }: ActionJob, target: HostedTarget): Promise<boolean> {
  try {
    const clone = await findClone(env.GITHUB_WORKSPACE || cwd, env, signal);
    return !(await readExpected({ clone, target, env, signal })).enforce;
  } catch {
    signal.throwIfAborted();
    return false;
  }
}

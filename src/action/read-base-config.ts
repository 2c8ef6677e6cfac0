import { warning } from '@actions/core';
import { type Config, loadSettings } from '../config/index.js';
import { type HostedTarget, findClone, openRepository, resolveTarget } from '../git/index.js';
import { plainText } from '../report/index.js';
import { createRedactor, messageOf } from '../system/index.js';
import type { ActionJob } from './read-event.js';

/** For a job that may end before any review. It fetches, and runs nothing. Null, with a warning, if it cannot be read. */
export async function readBaseConfig({ cwd, env, signal }: ActionJob, target: HostedTarget): Promise<Config | null> {
  try {
    const clone = await findClone(env.GITHUB_WORKSPACE || cwd, env, signal);
    const repo = await openRepository({ clone, remote: target.remote, env, signal });
    const { baseTip, head } = (await resolveTarget(repo, target)).range;
    return (await loadSettings({ repo, baseTip, head })).config;
  } catch (error) {
    signal.throwIfAborted();
    warning(plainText(await createRedactor(env).text(messageOf(error))));
    return null;
  }
}

/** A config that cannot be read is no trial. */
export async function isTrial(job: ActionJob, target: HostedTarget): Promise<boolean> {
  return (await readBaseConfig(job, target))?.enforce === false;
}

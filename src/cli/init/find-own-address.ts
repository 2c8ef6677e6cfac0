import { readFile, realpath } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { findClone, publishedCommit } from '../../git/index.js';
import { fullName, repoOfRemote } from '../../github/index.js';
import { type Environment, packagePath } from '../../system/index.js';

/** `OWNER/NAME@COMMIT` of this copy of review-swarm, if it was cloned or installed from GitHub. */
export async function findOwnAddress(env: Environment, signal: AbortSignal): Promise<string | null> {
  const [, url, commit] = /^git\+(.+)#([\da-f]{40,64})$/.exec(await installedFrom()) ?? [];
  if (url === undefined || commit === undefined) return addressOfClone(packagePath(), 'HEAD', env, signal);
  if (url.startsWith('file:')) return addressOfClone(fileURLToPath(url), commit, env, signal);
  const repo = repoOfRemote(url, env);
  return repo && `${fullName(repo)}@${commit}`;
}

/** npm keeps this record for a local install and for npx, and none for a global one. */
async function installedFrom(): Promise<string> {
  try {
    const text = await readFile(packagePath('..', '.package-lock.json'), 'utf8');
    const { packages } = JSON.parse(text) as { packages: Record<string, { resolved?: string }> };
    return packages['node_modules/review-swarm']?.resolved ?? '';
  } catch {
    return '';
  }
}

async function addressOfClone(dir: string, ref: string, env: Environment, signal: AbortSignal): Promise<string | null> {
  const clone = await findClone(dir, env, signal).catch(() => null);
  // A copy that only lies inside a repository, as in its node_modules, is not that repository.
  if (!clone?.origin || !clone.workTree || (await realpath(clone.workTree)) !== (await realpath(dir))) return null;
  const repo = repoOfRemote(clone.origin.url, env);
  const commit = repo && (await publishedCommit(clone, ref));
  return repo && commit && `${fullName(repo)}@${commit}`;
}

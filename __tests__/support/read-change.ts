import { readChange } from '../../src/git/change/read-change.js';
import { resolveTarget } from '../../src/git/change/resolve-target.js';
import { findClone } from '../../src/git/clone.js';
import { openRepository } from '../../src/git/repository.js';
import { cleanEnv } from './temp-dir.js';

const lastCommit = { kind: 'local', base: 'HEAD~1', head: 'HEAD' };

export async function repositoryOf(testRepo, remote?, env = cleanEnv()) {
  const { signal } = new AbortController();
  return openRepository({ clone: await findClone(testRepo.dir, env, signal), remote, env, signal });
}

/** Reads a change from a `TestRepo` as a review does; by default, its last commit. */
export async function changeOf(testRepo, target: any = lastCommit, env = cleanEnv()) {
  const repo = await repositoryOf(testRepo, target.remote, env);
  const { range, notices } = await resolveTarget(repo, target);
  const change = await readChange(repo, range, { ignored: () => false, generated: () => false });
  return { repo, change, notices };
}

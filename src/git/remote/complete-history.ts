import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Clone } from '../clone.js';
import { GitError } from '../git.js';
import { SUBMODULE } from '../objects/read-tree.js';
import type { Repository } from '../repository.js';
import { fetchBlobs, fetchCommits, keptRef } from './fetch.js';
import { findBranches } from './find-pull.js';

/** Fetches the history that a shallow or treeless clone lacks. If that fails, the review goes on and `historyGap` says why. */
export async function completeHistory(repo: Repository): Promise<void> {
  if (repo.clone?.treeless) await fetchTrees(repo, repo.clone);
  if (!repo.clone?.shallow) return;
  const shallowFile = join(repo.clone.commonDir, 'shallow');
  const edges = await repo.git.text(['cat-file', '--batch'], { input: await readFile(shallowFile) });
  const headers = edges.matchAll(/^\w+ commit \d+\ntree \w+\n((?:parent \w+\n)+)/gm);
  const parents = new Set([...headers].flatMap(([, lines = '']) => lines.match(/[0-9a-f]{40,64}/g) ?? []));
  if (parents.size === 0) return;
  const kept = await repo.git.text(['cat-file', '--batch-check'], { input: [...parents].map(keptRef).join('\n') });
  if (!kept.includes(' missing')) return;
  try {
    await fetchCommits(repo, [...parents]);
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    repo.git = repo.git.with({ GIT_SHALLOW_FILE: shallowFile });
    repo.historyGap =
      `The clone is shallow, and its history could not be fetched (${error.detail}). ` +
      'Run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`.';
  }
}

async function fetchTrees(repo: Repository, clone: Clone): Promise<void> {
  await findBranches(repo);
  const head = await clone.git.commit('HEAD');
  // CI checks out commits that are on no branch. One that was never pushed has its trees here already.
  await fetchCommits(repo, head ? [head] : ['HEAD']).catch((error: unknown) => {
    if (!(error instanceof GitError)) throw error;
    if (error.detail.includes('not our ref')) return;
    repo.historyGap =
      `The clone was made without old folders, and they could not be fetched (${error.detail}). ` +
      'Clone with `--filter=blob:none`, or with no filter.';
  });
}

/** In a repository that lacks old files, fetches every version of `paths` that leads up to `commit`. */
export async function fetchVersions(repo: Repository, commit: string, paths: readonly string[]): Promise<void> {
  if (!repo.partial) return;
  const raw = ['--raw', '--no-abbrev', '--no-renames', '--root', '-m', '--format='];
  const changes = await repo.git.text(['log', ...raw, commit, '--', ...paths]);
  const sides = [...changes.matchAll(/^:(\d+) (\d+) (\w+) (\w+) /gm)].flatMap(([, oldMode, newMode, from, to]) => [
    { mode: oldMode, oid: from },
    { mode: newMode, oid: to },
  ]);
  await fetchBlobs(
    repo,
    sides.flatMap(({ mode, oid }) => (oid && mode?.startsWith('1') && mode !== SUBMODULE ? oid : [])),
  );
}

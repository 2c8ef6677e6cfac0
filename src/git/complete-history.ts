import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fetchCommits } from './fetch.js';
import { GitError } from './git.js';
import type { Repository } from './open-repository.js';

/** Fetches the commits that a shallow clone lacks. If that fails, the review goes on and `historyGap` says why. */
export async function completeHistory(repo: Repository): Promise<void> {
  if (!repo.clone?.shallow) return;
  const shallowFile = join(repo.clone.commonDir, 'shallow');
  const edges = await repo.git.text(['cat-file', '--batch'], { input: await readFile(shallowFile) });
  const headers = edges.matchAll(/^\w+ commit \d+\ntree \w+\n((?:parent \w+\n)+)/gm);
  const parents = new Set([...headers].flatMap(([, lines = '']) => lines.match(/[0-9a-f]{40,64}/g) ?? []));
  if (parents.size === 0) return;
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

import { ChangeTooLarge } from '../../git/change-limits.js';
import { type ChangedFile, basePath } from '../../git/change.js';
import { fetchCommits } from '../../git/fetch.js';
import { GitError } from '../../git/git.js';
import { listChanges } from '../../git/list-changes.js';
import { readDiff } from '../../git/read-diff.js';
import type { Finding } from '../../probes/finding.js';
import type { Sources } from '../sources.js';
import type { Ends } from './memory.js';

/** The masked diff from an earlier head to this one. Null when that head is gone, so that anything may have changed. */
export type Since = readonly ChangedFile[] | null;

/** Only files of the change, then or now, count: a rebase brings in others that are not the author's work. */
export async function changesSince(sources: Sources, then: Ends): Promise<Since> {
  const { repo, change } = sources;
  if (then.head === change.head) return [];
  try {
    if ((await repo.git.commit(then.head)) === null) await fetchCommits(repo, [then.head]);
    const entries = [...change.files, ...(await listChanges(repo, then.base, then.head))];
    const own = new Set(entries.flatMap((entry) => [entry.path, basePath(entry)]));
    const unread = new Set(change.files.filter(({ skipped }) => skipped !== null).map(({ path }) => path));
    const files = await readDiff(repo, then.head, change.head, {
      skip: async (all) =>
        new Map(all.filter(({ path }) => !own.has(path) || unread.has(path)).map(({ path }) => [path, 'not read'])),
    });
    return await Promise.all(files.filter(({ path }) => own.has(path)).map((file) => sources.mask(file)));
  } catch (error) {
    if (error instanceof GitError || error instanceof ChangeTooLarge) return null;
    throw error;
  }
}

/** Whether the code that a finding is about has been touched since. A removal next to it counts. */
export function isTouched(since: Since, { path, line, endLine, side }: Finding): boolean {
  if (since === null) return true;
  const file = since.find((each) => each.path === path);
  if (!file || line === null || side === 'base') return file !== undefined;
  return file.hunks.some(
    ({ newStart, newCount }) =>
      newStart <= (endLine ?? line) + Number(newCount === 0) && newStart + Math.max(1, newCount) > line,
  );
}

import { logTooLong } from '../change/change-limits.js';
import type { Commit } from '../change/change.js';
import type { Repository } from '../repository.js';

/** A NUL is the one byte that a commit message cannot hold. */
const FORMAT = '--format=%H%x00%P%x00%an%x00%ct%x00%B';
const FIELDS = 5;

/** `git log` with these options and revisions, limited to `paths` if there are any. */
export async function readCommits(
  repo: Repository,
  args: readonly string[],
  paths: readonly string[] = [],
  maxBytes?: number,
): Promise<Commit[]> {
  const { stdout, truncated } = await repo.git.run(['log', '-z', FORMAT, ...args, '--', ...paths], { maxBytes });
  if (truncated) throw logTooLong(stdout.length);
  const fields = stdout.toString('utf8').split('\0');
  const commits: Commit[] = [];
  for (let i = 0; i + FIELDS <= fields.length; i += FIELDS) {
    const [sha = '', parents = '', author = '', time, text = ''] = fields.slice(i, i + FIELDS);
    const message = text.replaceAll('\r\n', '\n').trim();
    const subject = message.split('\n', 1)[0] ?? '';
    commits.push({ sha, parents: parents.match(/\w+/g) ?? [], author, time: Number(time), subject, message });
  }
  return commits;
}

/** The commits with these full ids, in that order. */
export async function readCommitsById(repo: Repository, shas: readonly string[]): Promise<Commit[]> {
  return shas.length === 0 ? [] : readCommits(repo, ['--no-walk=unsorted', ...shas]);
}

/** The day of a commit, as `2024-01-31`. */
export function dayOf(commit: Pick<Commit, 'time'>): string {
  return new Date(commit.time * 1000).toISOString().slice(0, 10);
}

/** The tree with no files: what a first commit is compared with. */
export function emptyTree(repo: Repository): Promise<string> {
  return repo.git.text(['hash-object', '-t', 'tree', '--stdin']);
}

/** Null when the two commits have no ancestor in common. */
export async function mergeBase(repo: Repository, one: string, other: string): Promise<string | null> {
  return (await repo.git.text(['merge-base', one, other], { allow: [1] })) || null;
}

import type { Commit } from '../change/change.js';
import type { Range } from '../change/read-change.js';
import { mergeBase, readCommits } from '../objects/read-commits.js';
import type { Repository } from '../repository.js';

/** The last commits on a branch's first-parent line, oldest first. A first commit has no base, and is left out. */
export async function mergedCommits(repo: Repository, tip: string, count: number): Promise<Commit[]> {
  return readCommits(repo, ['--first-parent', '--min-parents=1', '--reverse', `-n${count}`, tip]);
}

/** The change that such a commit brought in, as it stood just before it was merged. */
export async function rangeOfMerged(repo: Repository, { sha, parents, subject, message }: Commit): Promise<Range> {
  const [baseTip = '', branch] = parents;
  const pr = Number(/^Merge pull request #(\d+)|\(#(\d+)\)$/.exec(subject)?.slice(1).find(Boolean)) || null;
  const whole = { base: baseTip, baseTip, head: sha, uncommitted: false, pr, title: '', description: '' };
  if (branch === undefined) return whole;
  const text = { title: subject, description: message.slice(subject.length).trim() };
  const base = parents.length === 2 ? await mergeBase(repo, baseTip, branch) : null;
  return base === null ? { ...whole, ...text } : { ...whole, ...text, base, head: branch };
}

import type { Commit } from '../../git/change.js';
import { type CommitIndex, indexCommits } from '../../git/history/index-commits.js';
import { type Edit, readEdits } from '../../git/history/read-edits.js';
import type { Repository } from '../../git/open-repository.js';
import { REVERT_WORDS, type RevertMessage, parseRevert } from './parse-revert.js';
import { isSignificantPath } from './significant-lines.js';

export interface Revert extends RevertMessage, Pick<Commit, 'sha' | 'time'> {
  edits: Edit[];
}

/** The version covers `parseRevert` and `isSignificantPath` too. */
const INDEX: CommitIndex<Revert> = { name: 'reverts', version: 1, words: REVERT_WORDS, describe };

/** The reverts that `tip` reaches and that no later commit says it undid, newest first. */
export async function standingReverts(repo: Repository, tip: string): Promise<Revert[]> {
  const all = await indexCommits(repo, INDEX, tip);
  const undone = all.filter(({ kind }) => kind !== 'part').flatMap(({ cited }) => cited);
  const prefixes = new Set(undone.map((id) => id.slice(0, 7)));
  const isUndone = (sha: string): boolean => prefixes.has(sha.slice(0, 7)) && undone.some((id) => sha.startsWith(id));
  return all.filter(({ kind, sha }) => kind !== 'reland' && !isUndone(sha));
}

async function describe(repo: Repository, commits: readonly Commit[]): Promise<Revert[]> {
  const reverts = commits.flatMap((commit) => {
    const parsed = parseRevert(commit.message);
    return parsed === null ? [] : [{ commit, parsed }];
  });
  const edits = await readEdits(
    repo,
    reverts.map(({ commit }) => commit),
  );
  return reverts.map(({ commit: { sha, time }, parsed }) => ({
    sha,
    time,
    ...parsed,
    edits: edits.get(sha)?.filter(({ path }) => isSignificantPath(path)) ?? [],
  }));
}

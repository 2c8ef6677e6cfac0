import type { Commit } from '../change.js';
import type { Repository } from '../open-repository.js';
import { readCommits } from '../read-commits.js';
import { openCache } from './cache.js';
import { type Edit, readEdits } from './read-edits.js';

export interface PastCommit {
  sha: string;
  /** The first parent, which `edits` are against. */
  parent: string | null;
  time: number;
  /** The subject; for the merge of a pull request, that of the pull request. */
  title: string;
  /** Empty for a commit that swept through too many files to say anything about one of them. */
  edits: Edit[];
}

/** Both lists are newest first. Where nothing is merged with a merge commit, they are the same. */
export interface RecentHistory {
  /** The first-parent line. A merge stands for all the work that it brought in. */
  landings: PastCommit[];
  /** Commits that are not merges, from any line. */
  commits: PastCommit[];
}

interface CachedHistory {
  tip: string;
  all: PastCommit[];
  landings: string[];
  commits: string[];
}

const CACHE = { name: 'recent', version: 1 };
const KEY = 'latest';
const DEPTH = 1000;
const MOST_EDITS = 200;
const MERGED_PULL = /^Merge(?:d in| pull request| branch) .*\n\n(?!\* |#|Conflicts:)(.+)/;

const latest = new WeakMap<Repository, { tip: string; history: Promise<RecentHistory> }>();

/** The last commits that `tip` reaches, with their files. All the probes of a review share one reading. */
export function recentHistory(repo: Repository, tip: string): Promise<RecentHistory> {
  const known = latest.get(repo);
  if (known?.tip === tip) return known.history;
  const history = readSnapshot(repo, tip).then(({ all, landings, commits }) => {
    const bySha = new Map(all.map((commit) => [commit.sha, commit]));
    const find = (sha: string): PastCommit | [] => bySha.get(sha) ?? [];
    return { landings: landings.flatMap(find), commits: commits.flatMap(find) };
  });
  latest.set(repo, { tip, history });
  return history;
}

/** Listing commits is cheap, so they are listed afresh for each tip. Only the files of unseen commits are read. */
async function readSnapshot(repo: Repository, tip: string): Promise<CachedHistory> {
  // At a gap, a commit seems to have no parent, which must not be remembered.
  const cache = repo.historyGap === null ? openCache<CachedHistory>(repo, CACHE) : null;
  const last = await cache?.read(KEY);
  if (last?.tip === tip) return last;
  const list = (which: string): Promise<Commit[]> => readCommits(repo, [which, `-n${DEPTH}`, tip]);
  const landings = await list('--first-parent');
  const commits = landings.some(({ parents }) => parents.length > 1) ? await list('--no-merges') : landings;
  const wanted = [...new Map([...landings, ...commits].map((commit) => [commit.sha, commit])).values()];
  const seen = new Map(last?.all.map((commit) => [commit.sha, commit]));
  const unseen = await readEdits(
    repo,
    wanted.filter(({ sha }) => !seen.has(sha)),
  );
  const all = wanted.map(({ sha, parents: [parent = null], time, subject, message }): PastCommit => {
    const edits = unseen.get(sha) ?? [];
    const title = MERGED_PULL.exec(message)?.[1] ?? subject;
    return seen.get(sha) ?? { sha, parent, time, title, edits: edits.length > MOST_EDITS ? [] : edits };
  });
  const snapshot = { tip, all, landings: landings.map(({ sha }) => sha), commits: commits.map(({ sha }) => sha) };
  await cache?.write(KEY, snapshot);
  return snapshot;
}

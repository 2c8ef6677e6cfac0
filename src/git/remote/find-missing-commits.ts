import { GitError } from '../git.js';
import type { Repository } from '../repository.js';
import { fetchCommits, listRemoteRefs } from './fetch.js';

interface MissingCommits {
  missing: string[];
  /** Ids that are not here, while the history is not whole or the remote could not be asked. */
  unknown: string[];
}

const RECENT_PULLS = 50;
const MOST_ASKED = 10;

/**
 * Which whole or shortened ids name no object, here or on the remote. A remote answers only to a whole id, so for a
 * short one its branches, its newest pull requests and those in `pulls` are fetched.
 */
export async function findMissingCommits(
  repo: Repository,
  ids: readonly string[],
  pulls: readonly number[],
): Promise<MissingCommits> {
  const absent = await absentOf(repo, ids);
  if (repo.historyGap !== null) return { missing: [], unknown: absent };
  if (repo.remote === null) return { missing: absent, unknown: [] };

  const length = repo.clone?.objectFormat === 'sha256' ? 64 : 40;
  const [whole, short] = [absent.filter((id) => id.length === length), absent.filter((id) => id.length < length)];
  const result: MissingCommits = { missing: [], unknown: whole.slice(MOST_ASKED) };
  for (const id of whole.slice(0, MOST_ASKED)) {
    const failure = await failureOf(fetchCommits(repo, [id]));
    if (failure !== null) result[failure.includes('not our ref') ? 'missing' : 'unknown'].push(id);
  }
  if (short.length === 0) return result;
  const failure = await failureOf(fetchLikelyRefs(repo, pulls));
  result[failure === null ? 'missing' : 'unknown'].push(...(await absentOf(repo, short)));
  return result;
}

/** An id that is ambiguous, or that names a tree or a file, is not absent. */
async function absentOf(repo: Repository, ids: readonly string[]): Promise<string[]> {
  if (ids.length === 0) return [];
  const answers = await repo.git.text(['cat-file', '--batch-check'], { input: `${ids.join('\n')}\n` });
  return answers.match(/^\w+(?= missing$)/gm) ?? [];
}

async function fetchLikelyRefs(repo: Repository, pulls: readonly number[]): Promise<void> {
  const refs = await listRemoteRefs(repo, ['refs/heads/*', 'refs/pull/*']);
  const offered = refs.flatMap((ref) => Number(/^refs\/pull\/(\d+)\/head$/.exec(ref)?.[1]) || []).sort((a, b) => b - a);
  const wanted = [
    ...refs.filter((ref) => ref.startsWith('refs/heads/')),
    ...offered.filter((pr, i) => i < RECENT_PULLS || pulls.includes(pr)).map((pr) => `refs/pull/${pr}/head`),
  ];
  if (wanted.length > 0) await fetchCommits(repo, wanted);
}

async function failureOf(fetching: Promise<unknown>): Promise<string | null> {
  try {
    await fetching;
    return null;
  } catch (error) {
    if (error instanceof GitError) return error.detail;
    throw error;
  }
}

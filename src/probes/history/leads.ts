import pLimit from 'p-limit';
import {
  type ChangedFile,
  type Commit,
  GitError,
  basePath,
  blameLines,
  isTestPath,
  readCommitsById,
} from '../../git/index.js';
import type { ProbeContext } from '../probe.js';
import { findCompanions } from './find-companions.js';
import { isSignificantPath } from './significant-lines.js';

/** What history suggests a model should look at. None of it is a finding. */
export interface Leads {
  /** The commits that last touched what the change removes or rewrites. `path` and `lines` are those of the base. */
  origins: { path: string; lines: [number, number][]; commit: Commit }[];
  /** Files that often change with `path`, and did not. */
  companions: { path: string; companion: string; together: number; of: number }[];
}

type Context = Pick<ProbeContext, 'change' | 'repo'>;

const LOOSE = { support: 3, confidence: 0.5 };
const MOST_COMPANIONS = 15;
const MOST_FILES = 20;
const MOST_HUNKS = 50;
const ORIGINS_PER_FILE = 5;
const BLAMES_AT_ONCE = 2;

export async function readLeads(context: Context): Promise<Leads> {
  const [origins, companions] = await Promise.all([readOrigins(context), readCompanions(context)]);
  return { origins, companions };
}

async function readCompanions({ repo, change }: Context): Promise<Leads['companions']> {
  const files = change.files.filter(({ status, hunks }) => status !== 'added' && hunks.length > 0);
  return (await findCompanions(repo, change, files, LOOSE))
    .filter(({ companion }, i, all) => all.findIndex((other) => other.companion === companion) === i)
    .slice(0, MOST_COMPANIONS)
    .map(({ file, companion, together, of }) => ({ path: file.path, companion, together: together.length, of }));
}

async function readOrigins(context: Context): Promise<Leads['origins']> {
  const files = context.change.files
    .filter(({ path, hunks }) => isSignificantPath(path) && hunks.some(({ oldCount }) => oldCount > 0))
    .sort((a, b) => Number(isTestPath(a.path)) - Number(isTestPath(b.path)))
    .slice(0, MOST_FILES);
  const blamed = (await pLimit(BLAMES_AT_ONCE).map(files, (file) => blameRemoved(context, file))).flat();
  const commits = await readCommitsById(context.repo, [...new Set(blamed.map(({ sha }) => sha))]);
  return blamed.flatMap(({ sha, ...place }) => {
    const commit = commits.find((each) => each.sha === sha);
    // Where history is cut off, the oldest commit is blamed for everything before it.
    return commit && (commit.parents.length > 0 || context.repo.historyGap === null) ? [{ ...place, commit }] : [];
  });
}

/** The commits with the most lines come first. */
async function blameRemoved(
  { repo, change }: Context,
  file: ChangedFile,
): Promise<{ path: string; lines: [number, number][]; sha: string }[]> {
  const path = basePath(file);
  const ranges = file.hunks
    .filter(({ oldCount }) => oldCount > 0)
    .slice(0, MOST_HUNKS)
    .map(({ oldStart, oldCount }) => [oldStart, oldStart + oldCount - 1] as const);
  const owners = await blameLines(repo, change.base, path, ranges).catch((error: unknown) => {
    // Old content that cannot be had costs a lead, not the review.
    if (error instanceof GitError) return new Map<number, string>();
    throw error;
  });
  const origins = new Map<string, { lines: [number, number][]; count: number }>();
  for (const [number, sha] of [...owners].sort(([a], [b]) => a - b)) {
    const { lines, count } = origins.get(sha) ?? { lines: [], count: 0 };
    const last = lines.at(-1);
    if (last?.[1] === number - 1) last[1] = number;
    else lines.push([number, number]);
    origins.set(sha, { lines, count: count + 1 });
  }
  return [...origins]
    .sort(([, a], [, b]) => b.count - a.count)
    .slice(0, ORIGINS_PER_FILE)
    .map(([sha, { lines }]) => ({ path, lines, sha }));
}

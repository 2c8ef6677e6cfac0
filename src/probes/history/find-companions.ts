import {
  type Change,
  type ChangedFile,
  type PastCommit,
  type Repository,
  basePath,
  readTree,
  recentHistory,
} from '../../git/index.js';
import { isRelease } from './commit-kinds.js';

/** A file that usually changes when `file` does, and that the change leaves alone. */
export interface Companion {
  file: ChangedFile;
  companion: string;
  /** The earlier changes to both, newest first. */
  together: PastCommit[];
  /** How many earlier changes there were to `file`. */
  of: number;
}

interface Thresholds {
  /** The fewest changes to both files. */
  support: number;
  /** The smallest share of the changes to the file that also changed its companion. */
  confidence: number;
}

/** In a larger commit, files meet by chance. */
const MOST_FILES = 30;

/** The companions of `files` that still exist, strongest first. */
export async function findCompanions(
  repo: Repository,
  change: Change,
  files: readonly ChangedFile[],
  { support, confidence }: Thresholds,
): Promise<Companion[]> {
  if (files.length === 0) return [];
  const history = await recentHistory(repo, change.baseTip);
  const paths = files.map(basePath);
  const [landings, commits] = [byPath(history.landings, paths), byPath(history.commits, paths)];
  const changed = new Set(change.files.flatMap((file) => [file.path, basePath(file)]));

  const found = files.flatMap((file) => {
    // A merged branch is what compares with the change. Where few but large branches are merged, their commits serve.
    const merged = landings.get(basePath(file)) ?? [];
    const past = merged.length >= support ? merged : (commits.get(basePath(file)) ?? []);
    const others = past.flatMap(({ edits }) => edits.map(({ path }) => path)).filter((path) => !changed.has(path));
    return [...byPath(past, others)]
      .filter(([, together]) => together.length >= support && together.length / past.length >= confidence)
      .map(([companion, together]) => ({ file, companion, together, of: past.length }));
  });
  if (found.length === 0) return [];
  const trees = await Promise.all([change.base, change.baseTip].map((commit) => readTree(repo, commit)));
  return found.filter(({ companion }) => trees.every((tree) => tree.has(companion))).sort(strongestFirst);
}

function byPath(commits: readonly PastCommit[], paths: readonly string[]): Map<string, PastCommit[]> {
  const groups = new Map(paths.map((path): [string, PastCommit[]] => [path, []]));
  for (const commit of commits) {
    const shared = commit.edits.length > MOST_FILES ? [] : commit.edits.filter(({ path }) => groups.has(path));
    if (shared.length > 0 && !isRelease(commit.title)) for (const { path } of shared) groups.get(path)?.push(commit);
  }
  return groups;
}

function strongestFirst(a: Companion, b: Companion): number {
  return b.together.length / b.of - a.together.length / a.of || b.of - a.of || (a.companion < b.companion ? -1 : 1);
}

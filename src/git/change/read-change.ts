import type { PathTest } from '../../system/index.js';
import { hasGeneratedHeader, isLockFile } from '../objects/file-kinds.js';
import { readAttribute } from '../objects/read-attribute.js';
import { readCommits } from '../objects/read-commits.js';
import type { Repository } from '../repository.js';
import { changeLimit } from './change-limits.js';
import { type Change, type ChangedFile, type Commit, basePath } from './change.js';
import { skippedFile } from './describe-file.js';
import type { ChangeEntry } from './list-changes.js';
import { readDiff } from './read-diff.js';

/** A change whose ends are known and whose content is not read yet. */
export interface Range extends Omit<Change, 'commits' | 'files'> {
  /** The commit that the uncommitted work is about to become, where its message is known. */
  pending?: Commit;
}

/** What is known of a target before its merge base is. */
export type TargetEnds = Pick<Range, 'baseTip' | 'head'> & Partial<Range> & { notices?: string[] };

/** What the base's config says about paths. */
export interface Exclusions {
  ignored: PathTest;
  generated: PathTest;
}

/** What is ignored or generated is decided by the base alone: nothing that the change adds can hide a file. */
export async function readChange(repo: Repository, range: Range, exclusions: Exclusions): Promise<Change> {
  const skip = (entries: readonly ChangeEntry[]): Promise<Map<string, string>> =>
    reasonsToSkip(repo, range.baseTip, entries, exclusions);
  const [commits, files] = await Promise.all([
    readCommits(
      repo,
      ['--reverse', `^${range.base}`, `${range.head}${range.uncommitted ? '^@' : ''}`],
      [],
      changeLimit('logBytes'),
    ),
    readDiff(repo, range.base, range.head, { skip, sift }),
  ]);
  const { pending, ...ends } = range;
  return { ...ends, commits: pending ? [...commits, pending] : commits, files };
}

function sift(file: ChangedFile): ChangedFile {
  return staysGenerated(file) ? skippedFile(file, 'generated') : file;
}

/** The header counts for the path that had it, and only while the file keeps it. */
function staysGenerated({ status, before, after }: ChangedFile): boolean {
  return hasGeneratedHeader(before) && (status === 'deleted' || (status === 'modified' && hasGeneratedHeader(after)));
}

async function reasonsToSkip(
  repo: Repository,
  baseTip: string,
  entries: readonly ChangeEntry[],
  { ignored, generated }: Exclusions,
): Promise<Map<string, string>> {
  const marked = await markedGenerated(repo, baseTip, [
    ...new Set(entries.flatMap((each) => [each.path, basePath(each)])),
  ]);
  const reasonFor = (path: string): string | null => {
    if (ignored(path)) return 'ignored';
    return generated(path) || marked.has(path) || isLockFile(path) ? 'generated' : null;
  };
  const reasons = new Map<string, string>();
  for (const entry of entries) {
    const reason = reasonFor(entry.path);
    // Code that moves into an ignored folder is reviewed one last time.
    if (reason !== null && reasonFor(basePath(entry)) !== null) reasons.set(entry.path, reason);
  }
  return reasons;
}

/** Which of `paths` the `.gitattributes` files of `commit` mark as generated. */
export async function markedGenerated(
  repo: Repository,
  commit: string,
  paths: readonly string[],
): Promise<Set<string>> {
  const values = await readAttribute(repo, commit, paths, 'linguist-generated');
  return new Set(paths.filter((path) => ['set', 'true'].includes(values.get(path) ?? '')));
}

import { existsSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { type ChangedFile, type Hunk, readDiff, readTree } from '../../git/index.js';
import { UserError, groupBy, listSome, nameOf } from '../../system/index.js';
import type { Sources } from '../sources.js';
import type { LinterResult } from './linter-result.js';
import { locateFile } from './locate-file.js';

export interface Placed {
  /** With the paths and lines of the head. */
  kept: LinterResult[];
  /** The paths that are no file of the repository. */
  unknown: string[];
}

/** Keeps those results of the linter's output `file` that lie on lines which the change adds. */
export async function placeResults(sources: Sources, file: string, results: readonly LinterResult[]): Promise<Placed> {
  const { repo, change } = sources;
  const root = repo.clone?.workTree ?? null;
  const places = {
    byName: groupBy([...(await readTree(repo, change.head)).keys()], nameOf),
    root: root && root.replaceAll(sep, '/'),
    folder: root === null ? '' : relative(root, dirname(file)).replaceAll(sep, '/'),
  };
  const changed = new Map(change.files.map((each) => [each.path, each]));
  const shifts = await shiftsSinceHead(sources);
  const byPath = groupBy(results, ({ path }) => path);
  const placed: Placed = { kept: [], unknown: [] };
  for (const [written, own] of byPath) {
    const paths = locateFile(written, places);
    if (paths === 'untracked') continue;
    if (paths.length === 0 && !(root !== null && existsSync(join(root, written)))) placed.unknown.push(written);
    const target = paths.map((path) => changed.get(path)).find(Boolean);
    if (!target) continue;
    if (paths.length > 1)
      throw new UserError(
        `its path ${written} could be ${listSome(paths)}. Run the linter in the repository's root, and leave its output there`,
      );
    for (const result of own) placed.kept.push(...onAddedLines(result, target, shifts.get(target.path) ?? []));
  }
  if (placed.unknown.length > 0 && placed.unknown.length === byPath.size)
    throw new UserError(`none of its paths is a file of this repository: ${listSome(placed.unknown, 3)}`);
  return placed;
}

/**
 * For a pull request, actions/checkout takes its merge with the base branch, so that is what a linter numbers. This gives
 * the hunks from the head to such a merge, by path. There are none if anything else is checked out.
 */
async function shiftsSinceHead({ repo, change }: Sources): Promise<Map<string, Hunk[]>> {
  if (!repo.clone?.workTree || change.uncommitted || change.files.length === 0) return new Map();
  // The object itself names the parents, which a shallow clone hides from other commands.
  const { stdout } = await repo.clone.git.run(['cat-file', '--batch'], { input: 'HEAD\n' });
  const [, merge, second] = /^(\w+) commit \d+\ntree \w+\nparent \w+\nparent (\w+)\n/.exec(String(stdout)) ?? [];
  if (merge === undefined || second !== change.head) return new Map();
  const files = await readDiff(repo, change.head, merge);
  return new Map(files.map(({ path, hunks }) => [path, hunks]));
}

function onAddedLines(result: LinterResult, file: ChangedFile, shifts: readonly Hunk[]): LinterResult[] {
  const { path, status, skipped, hunks } = file;
  if (result.line === null) return status === 'added' && skipped === null ? [{ ...result, path }] : [];
  const from = lineAtHead(result.line, shifts, 'first');
  const to = lineAtHead(Math.max(result.line, result.endLine ?? 0), shifts, 'last');
  for (const { newStart, newCount } of hunks) {
    const [line, endLine] = [Math.max(from, newStart), Math.min(to, newStart + newCount - 1)];
    if (line <= endLine) return [{ ...result, path, line, endLine }];
  }
  return [];
}

/** A range over lines that only the merge has comes out empty. */
function lineAtHead(line: number, shifts: readonly Hunk[], end: 'first' | 'last'): number {
  const hunk = shifts.findLast(({ newStart }) => newStart <= line);
  if (!hunk) return line;
  const [past, next] = [line - hunk.newStart - hunk.newCount, hunk.oldStart + hunk.oldCount];
  if (past >= 0) return next + past;
  return end === 'first' ? next : hunk.oldStart - 1;
}

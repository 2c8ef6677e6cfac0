import { type Hunk, type Repository, listChanges, readDiff, readFile, readTree } from '../../../git/index.js';
import { UserError, plural } from '../../../system/index.js';

export type Span = [first: number, last: number];

export interface LinesRequest {
  /** The last commit. */
  head: string;
  /** A snapshot of the working tree, or `head` if that has no edits. */
  work: string;
  path: string;
  start?: number;
  end?: number;
}

/** Some lines of a file in the working tree, and where they lie in the last commit. */
export interface LocatedLines {
  /** The file's name and lines in the last commit. */
  oldPath: string;
  before: readonly string[];
  after: readonly string[];
  /** In `after`. Null if that is empty. */
  asked: Span | null;
  /** In `before`. Null if all the lines are new. */
  committed: Span | null;
  /** The same with a margin, because what was removed at the edge of the lines lies outside them. */
  around: Span | null;
}

const MARGIN = 3;

export async function locateLines(repo: Repository, request: LinesRequest): Promise<LocatedLines> {
  const { oldPath, before, after, hunks } = await readVersions(repo, request);
  const within = (first: number, last: number): Span | null => {
    const span: Span = [Math.max(first, 1), Math.min(last, before.length)];
    return span[0] <= span[1] ? span : null;
  };
  if (after.length === 0) {
    const whole = within(1, Infinity);
    return { oldPath, before, after, asked: null, committed: whole, around: whole };
  }
  const asked = askedSpan(request, after.length);
  const [first, last] = [oldLine(hunks, asked[0], 'first'), oldLine(hunks, asked[1], 'last')];
  return {
    oldPath,
    before,
    after,
    asked,
    committed: within(first, last),
    around: within(first - MARGIN, last + MARGIN),
  };
}

function askedSpan({ path, start, end }: LinesRequest, length: number): Span {
  const [first, last] = [start ?? 1, end ?? start ?? length];
  if (last < first) throw new UserError(`The lines end at ${last}, before they start at ${first}. Swap the two.`);
  if (first > length) throw new UserError(`${path} has ${plural(length, 'line')}, so there is no line ${first}.`);
  return [first, Math.min(last, length)];
}

/** The number that a line had before the edits. An edited line stands for all the lines that its hunk replaced. */
function oldLine(hunks: readonly Hunk[], line: number, edge: 'first' | 'last'): number {
  const hunk = hunks.findLast(({ newStart }) => newStart <= line);
  if (hunk === undefined) return line;
  const [oldEnd, newEnd] = [hunk.oldStart + hunk.oldCount, hunk.newStart + hunk.newCount];
  if (line >= newEnd) return line - newEnd + oldEnd;
  return edge === 'first' ? hunk.oldStart : oldEnd - 1;
}

async function readVersions(
  repo: Repository,
  { head, work, path }: LinesRequest,
): Promise<Pick<LocatedLines, 'oldPath' | 'before' | 'after'> & { hunks: Hunk[] }> {
  const text = await readFile(repo, work, path);
  if (typeof text === 'string' && text !== 'absent') {
    const what = {
      binary: 'is binary',
      submodule: 'is a submodule',
      'too large': 'is too large to read',
      missing: 'is not in this clone, and could not be fetched',
    }[text];
    throw new UserError(`${path} ${what}, so its lines have no history to show.`);
  }
  if (text === 'absent' && [...(await readTree(repo, work)).keys()].some((each) => each.startsWith(`${path}/`))) {
    throw new UserError(`${path} is a folder. Name a file in it.`);
  }
  const after = text === 'absent' ? [] : text;
  const entry = (await listChanges(repo, head, work)).find((each) => each.path === path);
  if (entry === undefined) return { oldPath: path, before: after, after, hunks: [] };
  const oldPath = entry.oldPath ?? path;
  const file = (await readDiff(repo, head, work, { paths: [oldPath, path] })).find((each) => each.path === path);
  return { oldPath, before: file?.before ?? [], after, hunks: file?.hunks ?? [] };
}

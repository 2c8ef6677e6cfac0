import { MAX_FILE_BYTES } from '../objects/read-blobs.js';
import type { Repository } from '../repository.js';
import type { Hunk } from './change.js';
import { FIND_RENAMES } from './list-changes.js';

/** Git's default algorithm, as on GitHub. `--histogram` takes minutes on a long file with many small edits. */
const PATCH = ['--patch', '--unified=0', '--full-index'];
/** Enough for any header that is read. */
const LINE_BYTES = 200;

/**
 * Where git finds differences, keyed by `<old id>..<new id>`. Only the headers of the patch are read, so no path has
 * to be unquoted. Files that git calls binary are left out, and so are keys that are not `wanted`.
 */
export async function readHunks(
  repo: Repository,
  from: string,
  to: string,
  paths: readonly string[] = [],
  wanted?: ReadonlySet<string>,
): Promise<Map<string, Hunk[]>> {
  const found = new Map<string, Hunk[]>();
  const options = [...PATCH, ...FIND_RENAMES, '--ignore-cr-at-eol', '--diff-filter=MR'];
  const args = ['diff-tree', '-r', ...options, from, to, '--', ...paths];
  await repo.git
    .configured([['core.bigFileThreshold', String(MAX_FILE_BYTES)]])
    .run(args, { onData: reader(found, wanted) });
  return found;
}

/** Compares decoded lines, for files that git cannot compare as they are stored. */
export async function diffLines(
  repo: Repository,
  before: readonly string[],
  after: readonly string[],
): Promise<Hunk[]> {
  const store = (lines: readonly string[]): Promise<string> =>
    repo.git.text(['hash-object', '-w', '--stdin'], { input: lines.map((line) => `${line}\n`).join('') });
  const [from, to] = await Promise.all([store(before), store(after)]);
  const found = new Map<string, Hunk[]>();
  await repo.git.run(['diff', '--text', ...PATCH, from, to], { onData: reader(found) });
  return found.get(`${from}..${to}`) ?? [];
}

function reader(found: Map<string, Hunk[]>, wanted?: ReadonlySet<string>): (chunk: Buffer) => void {
  let line = '';
  let key = '';
  let hunks: Hunk[] = [];
  const readLine = (): void => {
    if (line.startsWith('index ')) [key, hunks] = [line.split(' ')[1] ?? '', []];
    const header = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/.exec(line);
    if (header === null || wanted?.has(key) === false) return;
    const [oldCount, newCount] = [Number(header[2] ?? 1), Number(header[4] ?? 1)];
    // Git numbers an empty range by the line before it.
    const oldStart = Number(header[1]) + (oldCount === 0 ? 1 : 0);
    const newStart = Number(header[3]) + (newCount === 0 ? 1 : 0);
    hunks.push({ oldStart, oldCount, newStart, newCount });
    found.set(key, hunks);
  };
  return (chunk) => {
    for (let at = 0; at < chunk.length;) {
      const end = chunk.indexOf(10, at);
      const stop = end < 0 ? chunk.length : end;
      if (line.length < LINE_BYTES) line += chunk.toString('latin1', at, Math.min(stop, at + LINE_BYTES));
      if (end < 0) return;
      readLine();
      line = '';
      at = end + 1;
    }
  };
}

/**
 * Git compares bytes, and a review reads decoded lines. This drops the lines at a hunk's ends that differ only as
 * bytes (in encoding, or a final line break), and returns null unless the hunks turn `before` into `after`.
 */
export function fitHunks(hunks: readonly Hunk[], before: readonly string[], after: readonly string[]): Hunk[] | null {
  const end = { oldStart: before.length + 1, oldCount: 0, newStart: after.length + 1, newCount: 0 };
  let [oldAt, newAt] = [0, 0];
  for (const { oldStart, oldCount, newStart, newCount } of [...hunks, end]) {
    if (oldStart - 1 < oldAt || oldStart - oldAt !== newStart - newAt) return null;
    while (oldAt < oldStart - 1) if (before[oldAt++] !== after[newAt++]) return null;
    oldAt += oldCount;
    newAt += newCount;
  }
  return hunks.map((hunk) => trim(hunk, before, after)).filter((hunk) => hunk.oldCount + hunk.newCount > 0);
}

function trim(hunk: Hunk, before: readonly string[], after: readonly string[]): Hunk {
  let { oldStart, oldCount, newStart, newCount } = hunk;
  const same = (oldLine: number, newLine: number): boolean =>
    oldCount > 0 && newCount > 0 && before[oldLine - 1] === after[newLine - 1];
  while (same(oldStart, newStart)) {
    [oldStart, oldCount, newStart, newCount] = [oldStart + 1, oldCount - 1, newStart + 1, newCount - 1];
  }
  while (same(oldStart + oldCount - 1, newStart + newCount - 1)) [oldCount, newCount] = [oldCount - 1, newCount - 1];
  return { oldStart, oldCount, newStart, newCount };
}

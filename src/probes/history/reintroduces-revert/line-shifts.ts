import pLimit from 'p-limit';
import {
  type Blob,
  type Change,
  type ChangedFile,
  type Edit,
  type Line,
  type Repository,
  addedLines,
  fetchBlobs,
  hasGeneratedHeader,
  isSourcePath,
  openCache,
  readBlobs,
  removedLines,
} from '../../../git/index.js';
import { decodeText, listSome, shortSha, splitLines } from '../../../system/index.js';
import type { ProbeContext } from '../../probe.js';
import { leftUnchecked } from '../../unchecked.js';
import { type LineShift, countLines, isSignificantPath, lineShifts, significantLine } from '../significant-lines.js';

/** The significant lines that a change really adds to one file, and really takes from it. */
export interface NetLines {
  file: ChangedFile;
  /** Where each is first added. */
  added: Map<string, Line>;
  /** Where each is first removed, in the base. */
  removed: Map<string, Line>;
}

/** A line that the change removes as often as it adds it was moved or reformatted, and counts as neither. */
export function netLines(change: Change): NetLines[] {
  const files = change.files.filter(({ path, hunks }) => hunks.length > 0 && isSignificantPath(path));
  const growths = files.map(growthOf);
  const overall = new Map<string, number>();
  for (const growth of growths) for (const [key, by] of growth) overall.set(key, (overall.get(key) ?? 0) + by);

  return files.map((file, i) => {
    const shifted = (sign: number): string[] =>
      [...(growths[i] ?? [])]
        .filter(([key, by]) => Math.sign(by) === sign && Math.sign(overall.get(key) ?? 0) === sign)
        .map(([key]) => key);
    return { file, added: locate(shifted(1), addedLines(file)), removed: locate(shifted(-1), removedLines(file)) };
  });
}

function locate(keys: readonly string[], lines: readonly Line[]): Map<string, Line> {
  const wanted = new Set(keys);
  const found = new Map<string, Line>();
  for (const line of lines) {
    const key = significantLine(line.text);
    if (key !== null && wanted.delete(key)) found.set(key, line);
  }
  return found;
}

function growthOf(file: ChangedFile): Map<string, number> {
  const growth = countLines(addedLines(file).map(({ text }) => text));
  for (const [key, count] of countLines(removedLines(file).map(({ text }) => text))) {
    growth.set(key, (growth.get(key) ?? 0) - count);
  }
  return growth;
}

/** The version covers `significantLine` too. */
const CACHE = { name: 'shifts', version: 1 };
const OPEN_FILES = 16;
/** Bounds the memory that old files take. */
const EDITS_AT_ONCE = 20;

/** The lines that each of these past edits shifted. An edit whose content cannot be had is left out. */
export async function readShifts(repo: Repository, edits: readonly Edit[]): Promise<Map<Edit, LineShift[]>> {
  const cache = openCache<LineShift[]>(repo, CACHE);
  const shifts = new Map<Edit, LineShift[]>();
  await pLimit(OPEN_FILES).map(edits, async (edit) => {
    const kept = await cache.read(keyOf(edit));
    if (kept !== null) shifts.set(edit, kept);
  });
  const unknown = edits.filter((edit) => !shifts.has(edit));
  await fetchBlobs(repo, unknown.flatMap(oidsOf));
  // What that one request did not bring is not asked for again.
  const offline = { ...repo, remote: null };
  for (let at = 0; at < unknown.length; at += EDITS_AT_ONCE) {
    const batch = unknown.slice(at, at + EDITS_AT_ONCE);
    const blobs = await readBlobs(offline, batch.flatMap(oidsOf));
    const read = lineReader();
    await pLimit(OPEN_FILES).map(batch, async (edit) => {
      const found = compare(edit.path, read, blobs.get(edit.oldOid ?? ''), blobs.get(edit.newOid ?? ''));
      if (found === null) return;
      shifts.set(edit, found);
      await cache.write(keyOf(edit), found);
    });
  }
  return shifts;
}

/** For past edits that `readShifts` left out, and without which the rule cannot tell. */
export function reportUnread(
  context: Pick<ProbeContext, 'severity' | 'notice'>,
  unread: readonly { sha: string; path: string }[],
): void {
  if (unread.length === 0) return;
  const names = listSome(unread.map(({ sha, path }) => `${path} in ${shortSha(sha)}`));
  leftUnchecked(
    context,
    `Not compared with earlier reverts, because the old content is missing and could not be fetched: ${names}.`,
    'Run the review where `git fetch origin` works, or in a full clone: one made without `--filter` or `--depth`.',
  );
}

/** Remembers its answers, because the versions of a file have most of their lines in common. */
function lineReader(): typeof significantLine {
  const known = new Map<string, string | null>();
  return (text) => {
    let key = known.get(text);
    if (key === undefined) known.set(text, (key = significantLine(text)));
    return key;
  };
}

function compare(
  path: string,
  read: typeof significantLine,
  ...blobs: [Blob | undefined, Blob | undefined]
): LineShift[] | null {
  if (blobs.includes('missing')) return null;
  if (blobs.includes('too large')) return [];
  const [before = [], after = []] = blobs.map((blob) =>
    Buffer.isBuffer(blob) ? splitLines(decodeText(blob, isSourcePath(path))?.text ?? '') : [],
  );
  return hasGeneratedHeader(before) ? [] : lineShifts(before, after, read);
}

function keyOf({ oldOid, newOid }: Edit): string {
  return `${oldOid}..${newOid}`;
}

function oidsOf({ oldOid, newOid }: Edit): string[] {
  return [oldOid, newOid].filter((oid) => oid !== null);
}

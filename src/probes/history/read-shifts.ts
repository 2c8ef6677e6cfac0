import pLimit from 'p-limit';
import { hasGeneratedHeader, isSourcePath } from '../../git/file-kinds.js';
import { openCache } from '../../git/history/cache.js';
import type { Edit } from '../../git/history/read-edits.js';
import type { Repository } from '../../git/open-repository.js';
import { fetchBlobs } from '../../git/fetch.js';
import { type Blob, readBlobs } from '../../git/read-blobs.js';
import { decodeText, splitLines } from '../../system/decode-text.js';
import { type LineShift, lineShifts, significantLine } from './significant-lines.js';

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

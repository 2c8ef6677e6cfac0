// A change is held in memory whole. These keep a review within a heap of 256 MB.
import { UserError } from '../system/errors.js';
import { mebibytes, plural } from '../system/words.js';

/** Ignored and generated files included. */
export const MAX_LISTED_FILES = 100_000;
export const MAX_READ_FILES = 10_000;
/** Of the files that are read as text: both versions, whole. */
export const MAX_CHANGE_BYTES = 32 * 1024 * 1024;
export const MAX_CHANGE_LINES = 1_000_000;
/** The messages of all its commits, and about 100 bytes more for each. */
export const MAX_LOG_BYTES = 4 * 1024 * 1024;

const CHECK_BASE = 'If that is more than you changed, the base is wrong: pass --base.';
const SPLIT = "Split the change, or add what needs no review to `ignore` in the base branch's config.";

export class ChangeTooLarge extends UserError {
  override name = 'ChangeTooLarge';

  constructor(cause: string, cure: string) {
    super(`The change is too large to review: ${cause}. ${cure} ${CHECK_BASE}`);
  }
}

export function tooManyListed(most: number): ChangeTooLarge {
  return new ChangeTooLarge(`it touches more than ${plural(most, 'file')}`, 'Split the change.');
}

export function logTooLong(maxBytes: number): ChangeTooLarge {
  const cause = `its commits and their messages take more than ${mebibytes(maxBytes)}`;
  return new ChangeTooLarge(cause, 'Shorten the messages, or squash the commits.');
}

/** Counts what has been read of a change, and throws as soon as that passes a limit. */
export class ChangeMeter {
  readonly #bytesByPlace = new Map<string, number>();
  #bytes = 0;
  #lines = 0;

  constructor(paths: readonly string[]) {
    if (paths.length <= MAX_READ_FILES) return;
    const counts = new Map<string, number>();
    for (const place of paths.map(placeOf)) counts.set(place, (counts.get(place) ?? 0) + 1);
    const cause = `it has ${plural(paths.length, 'file')} to read, and the limit is ${plural(MAX_READ_FILES, 'file')}`;
    throw new ChangeTooLarge(`${cause}. The most are in ${largest(counts)}`, SPLIT);
  }

  add(path: string, bytes: number, lines: number): void {
    const place = placeOf(path);
    this.#bytesByPlace.set(place, (this.#bytesByPlace.get(place) ?? 0) + bytes);
    this.#bytes += bytes;
    this.#lines += lines;
    if (this.#bytes <= MAX_CHANGE_BYTES && this.#lines <= MAX_CHANGE_LINES) return;
    const limit = this.#bytes > MAX_CHANGE_BYTES ? mebibytes(MAX_CHANGE_BYTES) : plural(MAX_CHANGE_LINES, 'line');
    const cause = `its text files, before and after, hold more than ${limit}`;
    throw new ChangeTooLarge(`${cause}. Of what was read, the most is in ${largest(this.#bytesByPlace)}`, SPLIT);
  }
}

/** The top folder, or the name of a file at the top. */
function placeOf(path: string): string {
  return path.slice(0, path.indexOf('/') + 1) || path;
}

function largest(amounts: ReadonlyMap<string, number>): string {
  return JSON.stringify([...amounts].reduce((most, each) => (each[1] > most[1] ? each : most))[0]);
}

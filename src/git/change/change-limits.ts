import v8 from 'node:v8';
import { UserError, mebibytes, plural } from '../../system/index.js';

export const CHANGE_LIMITS = {
  /** Ignored and generated files included. */
  listedFiles: 400_000,
  readFiles: 100_000,
  /** These two are of the files that are read as text: both versions, whole. */
  bytes: 128 * 1024 * 1024,
  lines: 4_000_000,
  /** The messages of all its commits, and about 100 bytes more for each. */
  logBytes: 32 * 1024 * 1024,
};
/** A change is held in memory. Each halving of this heap halves the limits, so that a review ends with an answer. */
export const FULL_HEAP_BYTES = 2048 * 1024 * 1024;

const MORE_MEMORY = `With more memory the limit is higher: set NODE_OPTIONS=--max-old-space-size=${FULL_HEAP_BYTES / 2 ** 20}.`;
const CHECK_BASE = 'If that is more than you changed, the base is wrong: pass --base.';
const SPLIT = "Split the change, or add what needs no review to `ignore` in the base branch's config.";

function heapShare(): number {
  return Math.min(1, 2 ** Math.floor(Math.log2(v8.getHeapStatistics().heap_size_limit / FULL_HEAP_BYTES)));
}

/** The limit that holds in this process. */
export function changeLimit(name: keyof typeof CHANGE_LIMITS): number {
  return Math.floor(CHANGE_LIMITS[name] * heapShare());
}

export class ChangeTooLarge extends UserError {
  override name = 'ChangeTooLarge';

  constructor(cause: string, cure: string) {
    const memory = heapShare() < 1 ? ` ${MORE_MEMORY}` : '';
    super(`The change is too large to review: ${cause}. ${cure} ${CHECK_BASE}${memory}`);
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
  readonly #most = { bytes: changeLimit('bytes'), lines: changeLimit('lines') };
  #bytes = 0;
  #lines = 0;

  constructor(paths: readonly string[]) {
    const most = changeLimit('readFiles');
    if (paths.length <= most) return;
    const counts = new Map<string, number>();
    for (const place of paths.map(placeOf)) counts.set(place, (counts.get(place) ?? 0) + 1);
    const cause = `it has ${plural(paths.length, 'file')} to read, and the limit is ${plural(most, 'file')}`;
    throw new ChangeTooLarge(`${cause}. The most are in ${largest(counts)}`, SPLIT);
  }

  add(path: string, bytes: number, lines: number): void {
    const place = placeOf(path);
    this.#bytesByPlace.set(place, (this.#bytesByPlace.get(place) ?? 0) + bytes);
    this.#bytes += bytes;
    this.#lines += lines;
    const { bytes: mostBytes, lines: mostLines } = this.#most;
    if (this.#bytes <= mostBytes && this.#lines <= mostLines) return;
    const limit = this.#bytes > mostBytes ? mebibytes(mostBytes) : plural(mostLines, 'line');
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

import { statfsSync } from 'node:fs';
import { lstat, readdir, rm } from 'node:fs/promises';
import { UserError, plural } from '../../system/index.js';
import { LimitExceeded } from '../step-failure.js';
import { COMMAND_LIMITS, showSize } from './limits.js';

/** A disk can run out of either. */
const UNITS = ['bytes', 'files'] as const;
type Unit = (typeof UNITS)[number];
type Amount = Record<Unit, number>;

const SLASH = Buffer.from('/');
const AT_ONCE = 64;

const show = (unit: Unit, count: number): string => (unit === 'bytes' ? showSize(count) : plural(count, 'file'));

/** The command has to be ended. `DiskWatch.settle` then says whose doing that was. */
export class DiskAlarm extends Error {
  constructor(
    readonly unit: Unit,
    /** What the disk had left, if that is the trouble. */
    readonly left: number | null,
  ) {
    super('A command was ended for its use of the disk.');
  }
}

/**
 * Watches what one command writes to its folders, which are on one disk. The disk's free space is cheap to read, but
 * other programs move it too. So it only says when the command's own files are worth counting.
 */
export class DiskWatch {
  readonly #startedAt = Date.now();
  readonly #atStart: Amount;
  #free: Amount;
  /** The last count of the command's files, and all that the disk has lost since. */
  #atMost: Amount = { bytes: 0, files: 0 };

  constructor(
    private readonly folders: readonly [string, ...string[]],
    private readonly readFree = (): Amount => freeOn(folders[0]),
  ) {
    this.#free = this.#atStart = readFree();
  }

  checkFree(): void {
    const [before, now] = [this.#free, this.readFree()];
    this.#free = now;
    const least = { bytes: COMMAND_LIMITS.freeBytes, files: COMMAND_LIMITS.freeFiles };
    for (const unit of UNITS) {
      if (now[unit] < before[unit]) this.#atMost[unit] += before[unit] - now[unit];
      // A disk that was nearly full to begin with can still run a small suite.
      if (now[unit] < Math.min(least[unit], this.#atStart[unit] / 2)) throw new DiskAlarm(unit, now[unit]);
    }
  }

  async checkWritten(signal: AbortSignal): Promise<void> {
    const most = mostWritten();
    if (UNITS.every((unit) => this.#atMost[unit] <= most[unit])) return;
    const before = { ...this.#atMost };
    const written = await this.#count(signal, false);
    for (const unit of UNITS) {
      if (written[unit] > most[unit]) throw new DiskAlarm(unit, null);
      this.#atMost[unit] += written[unit] - before[unit];
    }
  }

  /** Removes what the command wrote, which later commands and git would else have to work around. It must have ended. */
  async settle({ unit, left }: DiskAlarm, signal: AbortSignal): Promise<UserError> {
    const written = (await this.#count(signal, true))[unit];
    const wrote = `It wrote ${show(unit, written)} to its folders`;
    if (left === null) return new LimitExceeded(`${wrote}, and the limit is ${show(unit, mostWritten()[unit])}.`);
    const full = `room for only ${show(unit, left)} more`;
    if (written > (this.#atStart[unit] - left) / 2) return new LimitExceeded(`${wrote}, which left the disk ${full}.`);
    return new UserError(
      `A command was ended because the disk had ${full}, though its own files came to only ${show(unit, written)}. ` +
        'Free some space, or set XDG_CACHE_HOME to a folder on another disk.',
    );
  }

  /** Of the files made or written since the start. It follows no link, and passes over what vanishes meanwhile. */
  async #count(signal: AbortSignal, remove: boolean): Promise<Amount> {
    const written = { bytes: 0, files: 0 };
    const left = this.folders.map((folder) => Buffer.from(folder));
    const visit = async (path: Buffer<ArrayBuffer>): Promise<void> => {
      const entry = await lstat(path).catch(() => null);
      if (entry?.isDirectory()) left.push(path);
      if (!entry || Math.min(entry.ctimeMs, Math.max(entry.birthtimeMs, entry.mtimeMs)) < this.#startedAt) return;
      // Package managers link one file into several places.
      const share = entry.isDirectory() ? 1 : 1 / Math.max(1, entry.nlink);
      written.bytes += entry.blocks * 512 * share;
      written.files += share;
      if (remove && !entry.isDirectory()) await rm(path).catch(() => undefined);
    };
    for (let folder = left.pop(); folder; folder = left.pop()) {
      const paths = (await readdir(folder, 'buffer').catch(() => [])).map((name) =>
        Buffer.concat([folder, SLASH, name]),
      );
      for (let i = 0; i < paths.length; i += AT_ONCE) {
        signal.throwIfAborted();
        await Promise.all(paths.slice(i, i + AT_ONCE).map(visit));
      }
    }
    return { bytes: written.bytes, files: Math.round(written.files) };
  }
}

function mostWritten(): Amount {
  return { bytes: COMMAND_LIMITS.writtenBytes, files: COMMAND_LIMITS.writtenFiles };
}

/** A file system with no fixed number of files, such as btrfs, reports none free. That never falls, so it raises no alarm. */
function freeOn(folder: string): Amount {
  const { bavail, bsize, ffree } = statfsSync(folder);
  return { bytes: bavail * bsize, files: ffree };
}

import { readFileSync, readdirSync, statSync, statfsSync } from 'node:fs';
import { totalmem } from 'node:os';
import { withCommas } from '../../system/index.js';
import { LimitExceeded } from '../step-failure.js';
import { COMMAND_LIMITS, showSize } from './limits.js';

/** Each is a file system in memory. /dev holds /dev/shm. */
const TEMPORARY = ['/tmp', '/var/tmp', '/dev'];
/** What an empty file counts as. */
const FILE_BYTES = 4096;

/**
 * Throws if the sandbox whose first process is `pid` has too many processes or uses too much memory. It looks through the
 * sandbox's own root, so it sees no other program. It never waits, since a runaway leaves it few turns to run.
 */
export function checkProcesses(pid: number): void {
  const { processes, temporaryPercent, memoryPercent } = COMMAND_LIMITS;
  const root = `/proc/${pid}/root`;
  // Until bubblewrap has set the sandbox up, its root is the host's.
  if (unlessGone(() => statSync(`${root}/proc`).dev === statSync('/proc').dev, true)) return;

  const ids = unlessGone(() => readdirSync(`${root}/proc`), []).filter((name) => /^\d+$/.test(name));
  if (ids.length > processes) {
    throw new LimitExceeded(
      `It had ${withCommas(ids.length)} processes at once, and the limit is ${withCommas(processes)}.`,
    );
  }

  const machine = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  const isOver = (bytes: number, percent: number): boolean => bytes > (machine * percent) / 100;
  const limitOf = (percent: number): string =>
    `the limit is ${showSize((machine * percent) / 100)} (${percent}% of this machine's memory)`;
  const temporary = sum(TEMPORARY, (folder) => bytesIn(root + folder));
  if (isOver(temporary, temporaryPercent)) {
    throw new LimitExceeded(
      `It put ${showSize(temporary)} in /tmp, /var/tmp and /dev/shm, and ${limitOf(temporaryPercent)}.`,
    );
  }

  const memoryBy = (file: string, field: RegExp): number =>
    temporary +
    sum(ids, (id) => 1024 * Number(field.exec(readFileSync(`${root}/proc/${id}/${file}`, 'utf8'))?.[1] ?? 0));
  // The first figure is cheap, but counts a page once for each process that shares it.
  if (!isOver(memoryBy('status', /^RssAnon:\s*(\d+)/m), memoryPercent)) return;
  const memory = memoryBy('smaps_rollup', /^Pss_Anon:\s*(\d+)/m);
  if (isOver(memory, memoryPercent)) {
    throw new LimitExceeded(`It used ${showSize(memory)} of memory, and ${limitOf(memoryPercent)}.`);
  }
}

/** A sandbox's first process is the last of them to end. */
export function isRunning(pid: number | null): boolean {
  return pid !== null && unlessGone(() => !/^State:\s*[ZX]/m.test(readFileSync(`/proc/${pid}/status`, 'utf8')), false);
}

function bytesIn(fileSystem: string): number {
  const { blocks, bfree, bsize, files, ffree } = statfsSync(fileSystem);
  return Math.max((blocks - bfree) * bsize, (files - ffree) * FILE_BYTES);
}

function sum(items: readonly string[], measure: (item: string) => number): number {
  return items.reduce((total, item) => total + unlessGone(() => measure(item), 0), 0);
}

/** A process, or the whole sandbox, can end at any moment. */
function unlessGone<Result>(read: () => Result, otherwise: Result): Result {
  try {
    return read();
  } catch {
    return otherwise;
  }
}

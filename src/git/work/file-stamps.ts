import type { Stats } from 'node:fs';

/** Differs once a file is written, replaced or given another mode. No program can set `ctime` back. */
export type FileStamp = Pick<Stats, 'ctimeMs' | 'ino' | 'size'>;

/** File times come from a clock that moves in steps of up to 10 ms. */
export const CLOCK_STEP_MS = 12;
/** Where file times are whole seconds, or even ones. */
const COARSE_CLOCK_STEP_MS = 2000;

export function stampOf({ ctimeMs, ino, size }: Stats): FileStamp {
  return { ctimeMs, ino, size };
}

export function stampText({ ino, size, mode, ctimeMs }: Stats): string {
  return `${ino} ${size} ${mode} ${ctimeMs}`;
}

export function isSameStamp(old: FileStamp | null | undefined, stamp: FileStamp): boolean {
  return old?.ctimeMs === stamp.ctimeMs && old.ino === stamp.ino && old.size === stamp.size;
}

/** Whether the file clock has moved on since the file was written, so that a write from `now` on changes the stamp. */
export function isSettled({ ctimeMs }: FileStamp, now: number): boolean {
  return now - ctimeMs >= (ctimeMs % 1000 === 0 ? COARSE_CLOCK_STEP_MS : CLOCK_STEP_MS);
}

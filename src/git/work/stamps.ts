import type { Stats } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';

/** Differs once a file is written, replaced or given another mode. No program can set `ctime` back. */
export type Stamp = Pick<Stats, 'ctimeMs' | 'ino' | 'size'>;

/** File times come from a clock that moves in steps of up to 10 ms. */
export const CLOCK_STEP_MS = 12;
/** Where file times are whole seconds, or even ones. */
const COARSE_CLOCK_STEP_MS = 2000;

/** Cut to 32 bits, as in an index. */
export function cutStamp({ ctimeMs, ino, size }: Stats): Stamp {
  return { ctimeMs, ino: ino >>> 0, size: size >>> 0 };
}

export function stampOf({ ino, size, mode, ctimeMs }: Stats): string {
  return `${ino} ${size} ${mode} ${ctimeMs}`;
}

export function isSame(old: Stamp | null | undefined, stamp: Stamp): boolean {
  return old?.ctimeMs === stamp.ctimeMs && old.ino === stamp.ino && old.size === stamp.size;
}

/** Whether a write from `now` on would show in the stamp. */
export function isSettled({ ctimeMs }: Stamp, now: number): boolean {
  return now - ctimeMs >= (ctimeMs % 1000 === 0 ? COARSE_CLOCK_STEP_MS : CLOCK_STEP_MS);
}

/** Runs `work`, and ends no sooner than `then`, when the clock has moved on from what was just written. */
export async function afterClockStep(work: (then: number) => Promise<void>): Promise<void> {
  await Promise.all([delay(CLOCK_STEP_MS + 1), work(Date.now() + CLOCK_STEP_MS + 1)]);
}

import { withCommas } from '../../system/index.js';

/** What one `limited` command may use. They stop a runaway, and are far above what a real suite or install needs. */
export const COMMAND_LIMITS = {
  outputBytes: 128 * 1024 ** 2,
  processes: 2000,
  /** The kernel holds an ordinary user to this, however fast the command forks. Root is exempt. */
  threads: 16_000,
  /** Of the machine's memory. The temporary folders count towards it. */
  memoryPercent: 80,
  /** Below the half at which the kernel would refuse a write, and the test would fail with no word of why. */
  temporaryPercent: 40,
  writtenBytes: 32 * 1024 ** 3,
  writtenFiles: 2_000_000,
  freeBytes: 1024 ** 3,
  freeFiles: 20_000,
};

/** `1,204 MiB`, to the nearest. */
export function showSize(bytes: number): string {
  return `${withCommas(Math.round(bytes / 1024 ** 2))} MiB`;
}

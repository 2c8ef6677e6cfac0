import { StepFailure } from '../../../sandbox/step-failure.js';

/** Linux takes at most 128 KiB in one variable, and a character is at most 4 bytes. */
const PIECE = /.{1,30000}/gsu;
/** macOS takes 1 MiB of arguments and variables in all. */
export const MAX_BYTES = 768 * 1024;

interface PassedValue {
  name: string;
  variable: string;
  value: string;
}

/** The variables that carry `values` into bash. A long one travels in pieces, which `prelude` joins on the first line. */
export function passValues(values: readonly PassedValue[]): { prelude: string; env: Record<string, string> } {
  const env: Record<string, string> = {};
  let prelude = '';
  let bytes = 0;
  for (const { name, variable, value } of values) {
    bytes += Buffer.byteLength(value);
    if (bytes > MAX_BYTES) {
      throw new StepFailure(
        `With {{${name}}}, the values in this command pass ${MAX_BYTES / 1024} KiB, which is more than a program can be started with. Pass it through a file.`,
      );
    }
    if (value.includes('\0')) {
      throw new StepFailure(`{{${name}}} holds a NUL byte, which bash cannot hold. Pass it through a file.`);
    }
    const pieces = value.match(PIECE) ?? [];
    if (pieces.length <= 1) {
      env[variable] = value;
      continue;
    }
    const names = pieces.map((piece, i) => {
      env[`${variable}_${i}`] = piece;
      return `${variable}_${i}`;
    });
    // The whole is not exported, or no program could be started from the script.
    prelude += `${variable}=${names.map((piece) => `$${piece}`).join('')}; unset ${names.join(' ')}; `;
  }
  return { prelude, env };
}

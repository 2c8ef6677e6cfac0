import type { Log } from '../../../sandbox/shell.js';

const LONGEST_LINE = 1024 * 1024;

/** Passes on whole lines, without their breaks. One that is too long to hold is dropped. */
export function byLine(onLine: (line: string) => void): Log {
  let pending: string | null = '';
  return (text) => {
    for (const [i, part] of text.split('\n').entries()) {
      if (i > 0) {
        if (pending) onLine(pending);
        pending = '';
      }
      pending = pending === null || pending.length + part.length > LONGEST_LINE ? null : pending + part;
    }
  };
}

const MARK = /^──── attempt (\d+)(?:, continued)? ────\n/m;

/** The line in a step's log before each attempt but the first. One that was cut short goes on under its own number. */
export function attemptMark(number: number, isContinued: boolean): string {
  return `──── attempt ${number}${isContinued ? ', continued' : ''} ────\n`;
}

/**
 * The part of a log that belongs to each of these attempts. The log's start may be cut off, or on another machine. Null
 * if its marks are not those of the attempts, as in a log from a release that wrote none.
 */
export function splitByAttempt(log: string, numbers: readonly number[]): string[] | null {
  const pieces = log.split(MARK);
  const parts = pieces.filter((_, i) => i % 2 === 0);
  const marked = pieces.filter((_, i) => i % 2 === 1);
  const missing = numbers.length - parts.length;
  if (missing < 0 || (missing > 0 && marked.length === 0 && log !== '')) return null;
  if (marked.some((number, i) => Number(number) !== numbers[missing + 1 + i])) return null;
  return [...Array.from({ length: missing }, () => ''), ...parts];
}

export function lastAttemptOf(log: string): string {
  return log.split(MARK).at(-1) ?? '';
}

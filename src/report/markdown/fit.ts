import type { MarkdownOptions } from './options.js';

export function fits(text: string, { maxLength = Infinity, maxBytes = Infinity }: MarkdownOptions): boolean {
  return text.length <= maxLength && Buffer.byteLength(text) <= maxBytes;
}

/** Text is never cut after it is rendered, since a cut could open a fence or leave half a token. */
export function firstThatFits(versions: Iterable<string>, options: MarkdownOptions): string {
  for (const version of versions) if (fits(version, options)) return version;
  return '';
}

/** From `count` down to 0, in steps that keep the number of attempts logarithmic. */
export function* fewerAndFewer(count: number): Generator<number> {
  for (let left = count; left > 0; left = Math.floor(left * 0.8)) yield left;
  yield 0;
}

export function shortenedNotice(leftOut: readonly string[]): string {
  return `_Shortened to fit. Left out: ${leftOut.join(', ')}. The whole is in the job summary or the report files._`;
}

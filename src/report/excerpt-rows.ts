import type { Finding } from '../probes/index.js';
import { clip } from '../system/index.js';

interface ExcerptRow {
  /** Padded to the width of the largest; empty when the quote has no place in a file. */
  number: string;
  quoted: boolean;
  /** Untrusted. */
  text: string;
}

/** One line of minified code would bury the report. */
const LONGEST_LINE = 400;

/** The code to show with a finding: its excerpt, else its quote. */
export function excerptRows({ excerpt, quote, line, endLine }: Finding): ExcerptRow[] {
  const lines = excerpt?.lines ?? (quote === '' ? [] : quote.split(/\r?\n/));
  const start = excerpt?.startLine ?? line;
  const digits = String((start ?? 0) + lines.length - 1).length;
  const isQuoted = (number: number): boolean => line !== null && number >= line && number <= (endLine ?? line);
  return lines.map((text, i) => ({
    number: start === null ? '' : String(start + i).padStart(digits),
    quoted: excerpt === null || isQuoted(excerpt.startLine + i),
    text: clip(text, LONGEST_LINE),
  }));
}

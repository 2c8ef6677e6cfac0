/** One thing that a linter reported, as it said it. */
export interface LinterResult {
  /** In lower case, as in `import/TOOL/RULE`. */
  tool: string;
  rule: string;
  level: 'error' | 'warning' | 'note';
  message: string;
  /** With `/` between its parts. It may be absolute, or start from any folder. */
  path: string;
  /** Null for a result about the whole file. */
  line: number | null;
  endLine: number | null;
  url: string | null;
}

export interface LinterOutput {
  /** Those that ran, even if they found nothing. */
  tools: string[];
  results: LinterResult[];
}

/** `Semgrep OSS` is `semgrep`, whichever edition ran. */
export function toolName(written: string | undefined): string {
  return /[\p{L}\d][\p{L}\d._-]{0,39}/u.exec(written ?? '')?.[0].toLowerCase() ?? 'linter';
}

/** A rule's name stands in comments and in waivers, so it keeps only plain characters. */
export function ruleName(written: string | undefined): string {
  return written?.replace(/[^\p{L}\d@._/:-]+/gu, '-').slice(0, 200) || 'unnamed';
}

/**
 * The last line that a range covers. Both formats give the place just past its end, so one that ends in column 1 stops
 * before that line. ESLint reports a missing semicolon in this way.
 */
export function lastLine(line: number | null | undefined, column: number | null | undefined): number | null {
  return line ? line - Number(column === 1) : null;
}

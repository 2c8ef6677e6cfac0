import { cellSpan } from './code.js';
import { escapeLineStart, escapeMarkdown } from './escape-markdown.js';
import { plainLine } from './plain-text.js';

const ESCAPED_BOLD = /(?<!\S)\\\*\\\*([\p{L}\p{N}][^*]*)(?<=[^\s\\])\\\*\\\*(?![^\s.,:;])/gu;

/** Untrusted text on one line of Markdown, fit for a heading, a list item or a table cell. */
export function markdownLine(text: string): string {
  return inlineMarkdown(plainLine(text), cellSpan);
}

/** Rewrites a plain, trimmed line so that its code spans and bold text render as such and all else as itself. */
export function inlineMarkdown(line: string, span: (code: string) => string): string {
  // Text and runs of backticks alternate, so the runs have the odd indexes.
  const parts = line.split(/(`+)/);
  const closers = closersOf(parts);
  let result = '';
  for (let i = 0; i < parts.length; i++) {
    const closer = closers.get(i);
    if (closer === undefined) {
      result += escapeMarkdown(parts[i] ?? '').replace(ESCAPED_BOLD, '**$1**');
    } else {
      const code = parts.slice(i + 1, closer).join('');
      result += span(code.trim());
      i = closer;
    }
  }
  return escapeLineStart(result);
}

/** For each run of backticks, the next of the same length. Found in one pass, where searching would be quadratic. */
function closersOf(parts: readonly string[]): Map<number, number> {
  const closers = new Map<number, number>();
  const latest = new Map<string | undefined, number>();
  for (let i = 1; i < parts.length; i += 2) {
    const opener = latest.get(parts[i]);
    if (opener !== undefined) closers.set(opener, i);
    latest.set(parts[i], i);
  }
  return closers;
}

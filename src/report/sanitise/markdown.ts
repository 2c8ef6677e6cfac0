import { splitFences } from '../markdown/split-fences.js';
import { backtickSpan, cellSpan, codeBlock, escapeLineStart, escapeMarkdown, passiveLanguage } from './code.js';
import { plainLine, plainText } from './plain-text.js';

const QUOTE = /^ *> ?/;
const LIST_MARKER = /^(?:[-*+]|\d{1,9}[.)]) +/;
const DEEPEST_QUOTE = 3;

/**
 * Untrusted prose as Markdown blocks, to be set between blank lines. Paragraphs, quotes, lists, fences, code spans
 * and bold text are recognised and written afresh, and all else is escaped: nothing depends on guessing how a
 * renderer would have read the original.
 */
export function markdownText(text: string): string {
  return blocks(plainText(text).split('\n'), 0);
}

function blocks(lines: readonly string[], depth: number): string {
  return splitFences(lines)
    .flatMap(({ language, lines }) =>
      language === null ? prose(lines, depth) : [codeBlock(lines.join('\n'), passiveLanguage(language))],
    )
    .filter((block) => block !== '')
    .join('\n\n');
}

function prose(lines: readonly string[], depth: number): string[] {
  const runs: { quoted: boolean; lines: string[] }[] = [];
  for (const line of lines) {
    const quoted = depth < DEEPEST_QUOTE && QUOTE.test(line);
    if (runs.at(-1)?.quoted !== quoted) runs.push({ quoted, lines: [] });
    runs.at(-1)?.lines.push(quoted ? line.replace(QUOTE, '') : line);
  }
  return runs.map((run) =>
    run.quoted ? quote(blocks(run.lines, depth + 1)) : run.lines.map(proseLine).join('\n').trim(),
  );
}

function quote(markdown: string): string {
  return markdown.replace(/^/gm, '> ');
}

function proseLine(line: string): string {
  const text = line.trim();
  if (text === '') return '';
  const indent = line.length - line.trimStart().length;
  const marker = LIST_MARKER.exec(text)?.[0];
  // Four spaces would start a code block, in which the escapes would show.
  if (!marker) return ' '.repeat(Math.min(indent, 3)) + inlineMarkdown(text, backtickSpan);
  return `${' '.repeat(indent)}${marker.trim()} ${inlineMarkdown(text.slice(marker.length).trim(), backtickSpan)}`;
}

const ESCAPED_BOLD = /(?<!\S)\\\*\\\*([\p{L}\p{N}][^*]*)(?<=[^\s\\])\\\*\\\*(?![^\s.,:;])/gu;

/** Untrusted text on one line of Markdown, fit for a heading, a list item or a table cell. */
export function markdownLine(text: string): string {
  return inlineMarkdown(plainLine(text), cellSpan);
}

/** Rewrites a plain, trimmed line so that its code spans and bold text render as such and all else as itself. */
function inlineMarkdown(line: string, span: (code: string) => string): string {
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

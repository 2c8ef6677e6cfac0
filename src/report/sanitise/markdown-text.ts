import { splitFences } from '../split-fences.js';
import { backtickSpan, codeBlock, passiveLanguage } from './code.js';
import { inlineMarkdown } from './markdown-line.js';
import { plainText } from './plain-text.js';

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

import { splitFences } from '../markdown/split-fences.js';
import { plainLine, plainText } from '../sanitise/plain-text.js';

/** Quote marks, a list marker and the indentation around them. */
const LEAD = /^ {0,8}(?:> ?){0,3}(?:(?:[-*+]|\d{1,3}[.)]) )?/;

/** Untrusted text as plain lines of at most `width` columns. A longer word, such as a path, stays whole. */
export function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  let line = '';
  let columns = 0;
  for (const word of plainLine(text).split(/ +/)) {
    const size = columnsOf(word);
    if (line !== '' && columns + 1 + size > width) {
      lines.push(line);
      line = '';
    }
    columns = line === '' ? size : columns + 1 + size;
    line = line === '' ? word : `${line} ${word}`;
  }
  // Wrapping moves words to the start of a line, where some of them are commands.
  return [...lines, line].map(plainLine);
}

/** Wraps untrusted text beside a label of our own, which `decorate` may colour. */
export function hanging(label: string, text: string, width: number, decorate = (plain: string) => plain): string[] {
  const indent = ' '.repeat(label.length);
  return wrap(text, width - label.length).map((line, i) => (i === 0 ? decorate(label) : indent) + line);
}

/** Wraps untrusted prose, keeping its quotes and lists in shape and its fenced code as it is. */
export function wrapProse(text: string, width: number): string[] {
  return splitFences(expandTabs(plainText(text)).trim().split('\n')).flatMap(({ language, lines }) =>
    language === null ? lines.flatMap((line) => wrapLine(line, width)) : lines.map((line) => `    ${line}`),
  );
}

export function expandTabs(text: string): string {
  return text.replaceAll('\t', '    ');
}

export function indented(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`.trimEnd());
}

/** Joins the groups that are not empty, with a blank line between them. */
export function spaced(groups: readonly (readonly string[])[]): string[] {
  return groups.filter((lines) => lines.length > 0).flatMap((lines, i) => (i === 0 ? lines : ['', ...lines]));
}

function wrapLine(line: string, width: number): string[] {
  const lead = LEAD.exec(line)?.[0] ?? '';
  const continued = lead.replace(/[^>]/g, ' ');
  return wrap(line.slice(lead.length), width - lead.length).map((text, i) => (i === 0 ? lead : continued) + text);
}

const WIDE =
  /[\p{Emoji_Presentation}\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff00-\uff60\uffe0-\uffe6\u{20000}-\u{3fffd}]/u;
const ZERO_WIDTH = /[\p{Mn}\p{Me}\p{Cf}]/u;

/** The columns that plain text takes in a terminal. Joined emoji count as their parts, which errs on the wide side. */
function columnsOf(text: string): number {
  let columns = 0;
  for (const character of text) columns += characterColumns(character);
  return columns;
}

/** Cuts plain text to at most `width` columns, and shows the cut. */
export function cutToColumns(text: string, width: number): string {
  if (columnsOf(text) <= width) return text;
  let kept = '';
  let columns = 0;
  for (const character of text) {
    columns += characterColumns(character);
    if (columns >= width) break;
    kept += character;
  }
  return `${kept}…`;
}

function characterColumns(character: string): number {
  if (character < '\u0300') return 1;
  // The emoji selector widens the narrow symbol before it.
  if (character === '\ufe0f') return 1;
  return ZERO_WIDTH.test(character) ? 0 : WIDE.test(character) ? 2 : 1;
}

import { BREAK } from './break-signals.js';
import { plainLine, plainText } from './plain-text.js';

/** GitHub's parser stops counting backticks at some length, and a longer delimiter then closes in the wrong place. */
const LONG_RUN = /`{32}(?=`)/g;

/** GitHub draws these, or offers to commit them, instead of showing their text. */
const ACTIVE_LANGUAGE = /^(?:mermaid|math|geojson|topojson|stl|suggestion)/i;

/** Untrusted text as inline code, fit for a table cell or a link's label. */
export function codeSpan(text: string): string {
  return cellSpan(plainLine(text));
}

/** Untrusted text in a fence that it cannot close. It must start a line, outside any list. */
export function codeBlock(text: string, language = ''): string {
  const code = breakRuns(plainText(text));
  const fence = '`'.repeat(Math.max(3, longestRun(code) + 1));
  const info = /^[\w+#-]{1,20}$/.test(plainText(language)) ? plainText(language) : '';
  return `${fence}${info}\n${code}\n${fence}`;
}

/** Whether a code block shows this text to the letter. */
export function isShownExactly(text: string): boolean {
  return breakRuns(plainText(text)) === text;
}

/** A language that untrusted text chose, if all it does is colour the code. */
export function passiveLanguage(language: string): string {
  return ACTIVE_LANGUAGE.test(language) ? '' : language;
}

/** For one line that is already plain. A pipe between backticks ends a table cell, and escaped it shows elsewhere. */
export function cellSpan(code: string): string {
  return code.includes('|') ? `<code>${escapeMarkdown(code)}</code>` : backtickSpan(code);
}

/** For one line that is already plain, outside a table. */
export function backtickSpan(text: string): string {
  const code = breakRuns(text) || ' ';
  const longest = longestRun(code);
  const delimiter = '`'.repeat(longest + 1);
  return longest > 0 ? `${delimiter} ${code} ${delimiter}` : delimiter + code + delimiter;
}

function breakRuns(text: string): string {
  return text.replace(LONG_RUN, `$&${BREAK}`);
}

function longestRun(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '|': '&#124;' };

/**
 * Bare URLs are on the list because GitHub's autolinker swallows everything up to the next space, the opening
 * backtick of a code span included, which would let the span's content out.
 */
const MARKUP = /[\\`*~$[\]<|]|&(?=[#\w])|(?<![a-z\d])_|_(?![a-z\d])|:(?=\/\/)|(?<=www)\./gi;

/** GitHub looks for mentions after rendering, so no escape stops one. A word joiner does, and takes no room. */
const NO_MENTION = '@\u2060';

/** Text that renders as itself anywhere within a line. */
export function escapeMarkdown(text: string): string {
  return text.replace(MARKUP, (mark) => ENTITIES[mark] ?? `\\${mark}`).replaceAll('@', NO_MENTION);
}

/** Keeps the start of a line from opening a heading, quote, list, rule or table. */
export function escapeLineStart(line: string): string {
  return line.replace(/^(?=[>+=:-]|#+(?:\s|$))/, '\\').replace(/^(\d+)(?=[.)](?:\s|$))/, '$1\\');
}

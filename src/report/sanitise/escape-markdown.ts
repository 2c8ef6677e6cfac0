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

import { estimateTokens } from '../../models/index.js';
import { plural } from '../../system/index.js';

// Every line that an outsider wrote reaches the model behind a prefix, so none can pass for a heading or an instruction.

/** A path, in quotes if it holds anything that could be misread. */
export function shownPath(path: string): string {
  return /[\p{C}\p{Zl}\p{Zp}"]|^\s|\s$/u.test(path) ? JSON.stringify(path) : path;
}

/** `+ 12 | code`. */
export function numbered(number: number, text: string, sign: '+' | '-' | ' ' = ' '): string {
  return `${sign} ${number} | ${oneLine(text)}`.trimEnd();
}

export function quoted(text: string): string {
  return text
    .trim()
    .split(/\r?\n/)
    .map((line) => `> ${oneLine(line)}`.trimEnd())
    .join('\n');
}

export function oneLine(text: string): string {
  return text.replaceAll('\0', '␀').replace(/[\n\r\v\f\u0085\u2028\u2029]/g, '␤');
}

export function sections(...parts: (string | false | null)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

/** The first of `items` that fit in `room` tokens, one to a line, and a line that counts the rest. */
export function fitLines(items: readonly string[], room: number, noun = 'line'): string {
  let used = 0;
  const cut = items.findIndex((item) => (used += estimateTokens(`${item}\n`)) > room);
  if (cut < 0) return items.join('\n');
  return [...items.slice(0, cut), `[${plural(items.length - cut, `more ${noun}`)} not shown]`].join('\n');
}

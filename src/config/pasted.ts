// What copying from a web page, or typing in another script, leaves in YAML. It is hard to see.
import { type Document, visit } from 'yaml';
import type { Slip } from './check-yaml-size.js';

const ODD_SPACE = String.raw`([\u00A0\u2000-\u200B\u202F\u3000\uFEFF])`;
const IN_LINE = new RegExp(String.raw`(?:^[ -]*|:)${ODD_SPACE}`);
/** Such a space after `-` or `key:`, or before `#`, turns a list, a mapping or a comment into valid text. */
const IN_VALUE = new RegExp(String.raw`^(?:-|[\w/.-]+:)${ODD_SPACE}|${ODD_SPACE}# `);

/** The likely cause of any problem on this line. */
export function pastedCause(line: string): string | undefined {
  if (line.startsWith('```')) return 'This is a Markdown code fence. Remove it.';
  if (/^[ -]*[\w/.-]+：/.test(line)) return 'This line has a full-width colon (U+FF1A). Type ":" and a space.';
  const odd = /[^\P{Cc}\t\r]/u.exec(line)?.[0];
  if (odd) return `This line has a control character (${codePoint(odd)}), as text from a terminal does. Retype it.`;
  const space = IN_LINE.exec(line)?.[1];
  return space && oddSpace(space);
}

/** The slips that YAML itself takes for text. */
export function pastedValues(document: Document): Slip[] {
  const slips: Slip[] = [];
  visit(document, {
    Scalar(_, { type, value, range }) {
      const found = type === 'PLAIN' && typeof value === 'string' ? IN_VALUE.exec(value) : null;
      const space = found?.[1] ?? found?.[2];
      if (space) slips.push({ offset: range?.[0] ?? 0, message: oddSpace(space) });
    },
  });
  return slips;
}

function oddSpace(space: string): string {
  const name = space === '\u00A0' ? 'a no-break space' : 'a special space';
  return `This line has ${name} (${codePoint(space)}) where YAML needs a plain one. Retype its spaces.`;
}

function codePoint(character: string): string {
  return `U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`;
}

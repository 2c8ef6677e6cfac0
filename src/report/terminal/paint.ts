import type { LensVerdict } from '../../review/index.js';

const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, blue: 34, cyan: 36 };

export type Ink = keyof typeof CODES;
export type Paint = (text: string, ...inks: Ink[]) => string;

export const verdictMarks: Record<LensVerdict, { glyph: string; ink: Ink }> = {
  pass: { glyph: '✓', ink: 'green' },
  fail: { glyph: '✗', ink: 'red' },
  error: { glyph: '!', ink: 'yellow' },
};

export function painter(color: boolean): Paint {
  return (text, ...inks) =>
    color && text !== '' && inks.length > 0 ? `\x1b[${inks.map((ink) => CODES[ink]).join(';')}m${text}\x1b[0m` : text;
}

/** `url` must be percent-encoded. */
export function hyperlink(text: string, url: string): string {
  return `\x1b]8;;${url}\x1b\\${text}\x1b]8;;\x1b\\`;
}

export interface TerminalStyle {
  color: boolean;
  /** Whether to write OSC 8 hyperlinks. */
  links: boolean;
  width: number;
}

export interface TerminalOptions extends TerminalStyle {
  /** The absolute path of the work tree, for `file://` links. Null when the reviewed files are not on disk. */
  root: string | null;
}

/** What the parts of the terminal report draw with. `width` is what is left after indentation. */
export interface TerminalView extends TerminalOptions {
  paint: Paint;
}

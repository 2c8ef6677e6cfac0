import type { Paint } from './paint.js';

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

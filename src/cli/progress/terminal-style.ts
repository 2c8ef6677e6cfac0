import type { TerminalStyle } from '../../report/index.js';
import type { Environment } from '../../system/index.js';

const DEFAULT_WIDTH = 100;
/** Longer lines of prose are hard to read. */
const WIDEST = 120;
const NARROWEST = 40;

/** What a stream can show. As in Node itself, FORCE_COLOR outranks NO_COLOR. */
export function terminalStyle(stream: { isTTY?: boolean; columns?: number }, env: Environment): TerminalStyle {
  const capable = stream.isTTY === true && env.TERM !== 'dumb';
  const color = env.FORCE_COLOR ? !['0', 'false'].includes(env.FORCE_COLOR) : capable && !env.NO_COLOR;
  const columns = (stream.isTTY && stream.columns) || DEFAULT_WIDTH;
  // The Linux console prints a hyperlink's address instead of ignoring it.
  const links = capable && color && env.TERM !== 'linux';
  return { color, links, width: Math.max(NARROWEST, Math.min(columns, WIDEST)) };
}

import { type Ink, cutToColumns, duration, painter, plainLine } from '../../report/index.js';
import type { Environment } from '../../system/index.js';
import { terminalStyle } from './terminal-style.js';

export interface ProgressStream {
  write(text: string): unknown;
  isTTY?: boolean;
  columns?: number;
  rows?: number;
}

export interface LiveRow {
  glyph: string;
  ink: Ink;
  /** Untrusted. */
  text: string;
  /** What `text` starts with, if that must not be cut. One column a character. */
  name?: string;
}

interface LiveLines {
  redraw(): void;
  /** Clears the rows. Later calls do nothing. */
  stop(): void;
}

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 100;

export function isLive(stream: ProgressStream, env: Environment): boolean {
  return stream.isTTY === true && env.TERM !== 'dumb';
}

/** Rows that are redrawn in place. The cursor is never hidden, so that no way of dying can leave it so. */
export function liveLines(stream: ProgressStream, env: Environment, rows: () => LiveRow[]): LiveLines {
  const paint = painter(terminalStyle(stream, env).color);
  let drawn = 0;
  let timer: NodeJS.Timeout | undefined;
  let stopped = false;

  function draw(lines: readonly string[]): void {
    const erase = drawn > 0 ? `\r\x1b[${drawn}A\x1b[J` : '';
    if (drawn + lines.length > 0) stream.write(erase + lines.map((line) => `${line}\n`).join(''));
    drawn = lines.length;
  }

  function redraw(): void {
    if (stopped) return;
    timer ??= setInterval(redraw, FRAME_MS).unref();
    // A line that wraps, or one that scrolls off the top, could not be erased.
    const width = Math.max(1, (stream.columns || 80) - 3);
    const lines = rows().flatMap((row) =>
      linesOf(row, width).map((line, i) => `${i === 0 ? paint(row.glyph, row.ink) : ' '} ${line}`),
    );
    draw(lines.slice(-Math.max(1, (stream.rows || Infinity) - 1)));
  }

  return {
    redraw,
    stop() {
      stopped = true;
      clearInterval(timer);
      draw([]);
    },
  };
}

/** What follows a name needs this many columns to be of use. */
const LEAST_BESIDE_NAME = 20;

/** One line, unless the row's name leaves too little room: then the name is folded, and the rest goes below it. */
function linesOf({ text, name = '' }: LiveRow, width: number): string[] {
  const line = plainLine(text);
  const nameEnd = line.indexOf(' · ', name.length);
  if (name === '' || line.length <= width || nameEnd + LEAST_BESIDE_NAME <= width) return [cutToColumns(line, width)];
  const folded = plainLine(name).match(new RegExp(`.{1,${width}}`, 'gu')) ?? [];
  return [...folded, cutToColumns(line.slice(nameEnd + ' · '.length), width)];
}

/** Something under way: a spinner, the label, the time so far, and what it is doing. */
export function busyRow(label: string, since: number, doing: string): LiveRow {
  const elapsed = Math.max(0, Date.now() - since);
  const glyph = SPINNER.charAt(Math.floor(elapsed / FRAME_MS) % SPINNER.length);
  return { glyph, ink: 'cyan', text: `${label}${[duration(elapsed), doing].filter(Boolean).join(' · ')}` };
}

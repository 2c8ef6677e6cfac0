import type { LensResult, Progress } from '../review/report.js';
import type { Environment } from '../system/environment.js';
import { duration, findingCounts } from './phrases.js';
import { plainLine } from './sanitise.js';
import { terminalStyle } from './terminal-style.js';
import { cutToColumns } from './terminal/columns.js';
import { type Ink, painter, verdictMarks } from './terminal/paint.js';

export interface ProgressStream {
  write(text: string): unknown;
  isTTY?: boolean;
  columns?: number;
  rows?: number;
}

export interface ProgressView {
  update(event: Progress): void;
  /** Clears what is live. Later updates are ignored, and calling it again does nothing. */
  stop(): void;
}

type Row = { text: string; since: number } | { result: LensResult };

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 100;

export function createProgressView(stream: ProgressStream, env: Environment): ProgressView {
  return stream.isTTY && env.TERM !== 'dumb' ? liveView(stream, env) : logView(stream);
}

function logView(stream: ProgressStream): ProgressView {
  let stopped = false;
  return {
    update(event) {
      if (stopped || event.kind === 'lens') return;
      const text = event.kind === 'step' ? event.text : `${event.result.name} · ${outcome(event.result)}`;
      stream.write(`${plainLine(text)}\n`);
    },
    stop() {
      stopped = true;
    },
  };
}

/** The cursor is never hidden, so that no way of dying can leave it so. */
function liveView(stream: ProgressStream, env: Environment): ProgressView {
  const paint = painter(terminalStyle(stream, env).color);
  const lenses = new Map<string, Row>();
  let step: Row | null = null;
  let drawn = 0;
  let timer: NodeJS.Timeout | undefined;
  let stopped = false;

  function draw(lines: readonly string[]): void {
    const erase = drawn > 0 ? `\r\x1b[${drawn}A\x1b[J` : '';
    if (drawn + lines.length > 0) stream.write(erase + lines.map((line) => `${line}\n`).join(''));
    drawn = lines.length;
  }

  function redraw(): void {
    const nameWidth = Math.max(0, ...[...lenses.keys()].map((name) => name.length));
    const rows = [...lenses].map(([name, row]) => describe(`${name.padEnd(nameWidth)} · `, row, Date.now()));
    if (step) rows.unshift(describe('', step, Date.now()));
    // A line that wraps, or one that scrolls off the top, could not be erased.
    const visible = rows.slice(-Math.max(1, (stream.rows || Infinity) - 1));
    const width = (stream.columns || 80) - 3;
    draw(visible.map(({ glyph, ink, text }) => `${paint(glyph, ink)} ${cutToColumns(plainLine(text), width)}`));
  }

  return {
    update(event) {
      if (stopped) return;
      step = event.kind === 'step' ? { text: event.text, since: Date.now() } : null;
      if (event.kind === 'lens-done') lenses.set(event.result.name, { result: event.result });
      if (event.kind === 'lens') {
        const row = lenses.get(event.lens);
        lenses.set(event.lens, { text: event.text, since: row && 'since' in row ? row.since : Date.now() });
      }
      timer ??= setInterval(redraw, FRAME_MS).unref();
      redraw();
    },
    stop() {
      stopped = true;
      clearInterval(timer);
      draw([]);
    },
  };
}

function describe(label: string, row: Row, now: number): { glyph: string; ink: Ink; text: string } {
  if ('result' in row) return { ...verdictMarks[row.result.verdict], text: label + outcome(row.result) };
  const elapsed = Math.max(0, now - row.since);
  const glyph = SPINNER.charAt(Math.floor(elapsed / FRAME_MS) % SPINNER.length);
  return { glyph, ink: 'cyan', text: `${label}${duration(elapsed)} · ${row.text}` };
}

function outcome({ verdict, findings, durationMs }: LensResult): string {
  return [duration(durationMs), verdict, findingCounts(findings)].filter(Boolean).join(' · ');
}

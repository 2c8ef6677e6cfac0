import { duration, findingCounts, plainLine, verdictMarks } from '../../report/index.js';
import type { LensResult, Progress } from '../../review/index.js';
import type { Environment } from '../../system/index.js';
import { type LiveRow, type ProgressStream, busyRow, isLive, liveLines } from './live-lines.js';

interface ProgressView {
  update(event: Progress): void;
  /** Clears what is live. Later updates are ignored, and calling it again does nothing. */
  stop(): void;
}

type LensProgress = { text: string; since: number } | { result: LensResult };

export function createProgressView(stream: ProgressStream, env: Environment): ProgressView {
  return isLive(stream, env) ? liveView(stream, env) : logView(stream);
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

function liveView(stream: ProgressStream, env: Environment): ProgressView {
  const lenses = new Map<string, LensProgress>();
  let step: LensProgress | null = null;
  const live = liveLines(stream, env, () => {
    const nameWidth = Math.max(0, ...[...lenses.keys()].map((name) => name.length));
    const rows = [...lenses].map(([name, row]) => describe(`${name.padEnd(nameWidth)} · `, row));
    return step ? [describe('', step), ...rows] : rows;
  });
  return {
    update(event) {
      step = event.kind === 'step' ? { text: event.text, since: Date.now() } : null;
      if (event.kind === 'lens-done') lenses.set(event.result.name, { result: event.result });
      if (event.kind === 'lens') {
        const row = lenses.get(event.lens);
        lenses.set(event.lens, { text: event.text, since: row && 'since' in row ? row.since : Date.now() });
      }
      live.redraw();
    },
    stop: () => live.stop(),
  };
}

function describe(label: string, row: LensProgress): LiveRow {
  if ('result' in row) return { ...verdictMarks[row.result.verdict], text: label + outcome(row.result) };
  return busyRow(label, row.since, row.text);
}

function outcome({ verdict, findings, durationMs }: LensResult): string {
  return [duration(durationMs), verdict, findingCounts(findings)].filter(Boolean).join(' · ');
}

import type { RunReport } from '../../drive/run-report.js';
import { duration } from '../../phrases.js';
import { type Content, type Markup, markup } from '../markup.js';
import { type AttemptSpan, type RunDetails, tones } from './run-details.js';

const TICKS = [0, 25, 50, 75, 100];
/** In per cent: a step that took no time is still seen. */
const THINNEST = 0.5;

/** A row for each step, with a bar for each attempt. The same figures are in words under each step. */
export function timeChart(report: RunReport, { attempts, preparation }: RunDetails): Markup {
  const { steps, durationMs: totalMs } = report;
  const percent = (ms: number): number => (100 * ms) / Math.max(1, totalMs);

  function bar({ startMs, endMs, outcome }: Pick<AttemptSpan, 'startMs' | 'endMs' | 'outcome'>): Markup {
    const [x, width] = [Math.min(percent(startMs), 100 - THINNEST), Math.max(percent(endMs - startMs), THINNEST)];
    return markup`<rect class="${tones[outcome]}" x="${x.toFixed(2)}%" width="${width.toFixed(2)}%" y="6" height="16" rx="3">
      <title>${outcome} after ${duration(endMs - startMs)}</title></rect>`;
  }
  const rows = steps.map((step) => {
    const bars = attempts.filter((attempt) => attempt.step === step.name).map(bar);
    return row(step.name, bars, step.attempts > 0 ? duration(step.durationMs) : step.status);
  });
  // The journal does not time the first preparation: it is what came before the first attempt.
  const endMs = attempts.reduce((first, { startMs }) => Math.min(first, startMs), totalMs);
  const outcome = attempts.length > 0 ? 'completed' : report.status;
  const prepared = preparation && row('(prepare)', bar({ startMs: 0, endMs, outcome }), duration(endMs));
  const axis = [0, totalMs / 2, totalMs].map((ms) => markup`<span>${duration(ms)}</span>`);
  return markup`<ul class="chart">${prepared}${rows}<li aria-hidden="true"><span class="axis muted">${axis}</span></li></ul>`;
}

function row(name: string, bars: Content, figure: string): Markup {
  const grid = TICKS.map((tick) => markup`<line x1="${tick}%" x2="${tick}%" y2="100%"/>`);
  return markup`<li><span>${name}</span><svg aria-hidden="true">${grid}${bars}</svg>
    <span class="figure muted">${figure}</span></li>\n`;
}

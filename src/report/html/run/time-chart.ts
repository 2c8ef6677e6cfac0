import type { StepReport } from '../../drive/run-report.js';
import { duration } from '../../phrases.js';
import { type Markup, markup } from '../markup.js';
import { type Attempt, tones } from './run-details.js';

const TICKS = [0, 25, 50, 75, 100];
/** In per cent: a step that took no time is still seen. */
const THINNEST = 0.5;

/** A row for each step, with a bar for each attempt. The same figures are in words under each step. */
export function timeChart(steps: readonly StepReport[], attempts: readonly Attempt[], totalMs: number): Markup {
  const percent = (ms: number): number => (100 * ms) / Math.max(1, totalMs);
  const grid = TICKS.map((tick) => markup`<line x1="${tick}%" x2="${tick}%" y2="100%"/>`);

  function bar({ startMs, endMs, outcome }: Attempt): Markup {
    const [x, width] = [Math.min(percent(startMs), 100 - THINNEST), Math.max(percent(endMs - startMs), THINNEST)];
    return markup`<rect class="${tones[outcome]}" x="${x.toFixed(2)}%" width="${width.toFixed(2)}%" y="6" height="16" rx="3">
      <title>${outcome} after ${duration(endMs - startMs)}</title></rect>`;
  }
  const rows = steps.map((step) => {
    const bars = attempts.filter((attempt) => attempt.step === step.name).map(bar);
    return markup`<li><span>${step.name}</span><svg aria-hidden="true">${grid}${bars}</svg>
      <span class="figure muted">${step.attempts > 0 ? duration(step.durationMs) : step.status}</span></li>\n`;
  });
  const axis = [0, totalMs / 2, totalMs].map((ms) => markup`<span>${duration(ms)}</span>`);
  return markup`<ul class="chart">${rows}<li aria-hidden="true"><span class="axis muted">${axis}</span></li></ul>`;
}

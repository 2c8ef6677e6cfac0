import { clip, plural } from '../../../system/index.js';
import type { StepReport, StepStatus } from '../../drive/run-report.js';
import { duration } from '../../phrases.js';
import { type Content, type Markup, dotted, markup } from '../markup.js';
import { type Tone, badge, scrolling, table } from '../parts.js';
import { inline } from '../prose.js';
import { type AttemptSpan, type LogEnd, type RunDetails, stepAnchor, tones } from './run-details.js';

const LONGEST_REASON = 4000;
const LONGEST_ATTEMPT_REASON = 500;
const MOST_ATTEMPTS = 50;

/** A step's attempts and log. It starts unfolded if it needs a look. */
export function stepBox(step: StepReport, index: number, details: RunDetails): Markup {
  const { name, status, reason, dependsOn } = step;
  const attempts = details.attempts.filter((attempt) => attempt.step === name);
  const log = details.logs.get(name);
  const why = status === 'completed' || reason === null ? null : withoutLog(reason, log?.text ?? '', status);
  const facts = dotted(
    step.attempts > 0 && duration(step.durationMs),
    step.attempts > 1 && plural(step.attempts, 'attempt'),
    dependsOn.length > 0 && `after ${dependsOn.join(', ')}`,
  );
  return markup`<details class="step"${['failed', 'parked', 'running'].includes(status) && ' open'}>
    <summary>${badge(tones[status], status)}<h3>${name}</h3><span class="muted">${facts}</span></summary>
    <div id="${stepAnchor(index)}" tabindex="-1">
    ${why !== null && reasonBox(why, tones[status])}
    ${attempts.length > 1 && attemptTable(name, attempts)}
    ${(why === null || why.trim() !== log?.text.trim()) && logView(name, log)}</div></details>\n`;
}

/** It starts unfolded if the run got no further. */
export function preparationBox(log: LogEnd, isLast: boolean): Markup {
  return markup`<details class="step"${isLast && ' open'}>
    <summary>${badge('quiet', 'prepare')}<h3>Before any step</h3></summary>
    <div>${logView('the preparation', log)}</div></details>\n`;
}

/** A failure's reason often ends with the command's last lines, which the log below it shows. */
function withoutLog(reason: string, log: string, status: StepStatus): string {
  const [first = '', ...rest] = reason.trim().split('\n');
  return status === 'failed' && log.includes(rest.join('\n').trim()) ? first : reason;
}

export function reasonBox(reason: string, tone: Tone): Markup {
  return markup`<p class="callout reason ${tone}">${clip(reason.trim(), LONGEST_REASON)}</p>`;
}

function attemptTable(name: string, attempts: readonly AttemptSpan[]): Markup {
  const rows = attempts.map(({ number, outcome, reason, startMs, endMs }) => [
    number,
    markup`${badge(tones[outcome], outcome)} ${clip(reason?.split('\n', 1)[0] ?? '', LONGEST_ATTEMPT_REASON)}`,
    duration(startMs),
    duration(endMs - startMs),
  ]);
  return table(`Attempts of ${name}`, ['Attempt', 'Outcome', 'Began at', 'Took'], rows.slice(-MOST_ATTEMPTS), 2);
}

function logView(name: string, log: LogEnd | undefined): Content {
  if (!log || (log.text.trim() === '' && log.bytesLeftOut === 0)) return markup`<p class="muted">It has no log.</p>`;
  const { text, bytesLeftOut } = log;
  // A progress bar redraws its line after a carriage return, and a terminal shows only the last state.
  const lines = text.split('\n').map((line) => line.trimEnd().split('\r').at(-1));
  const cut = `The first ${plural(bytesLeftOut, 'byte')} of the log are left out. \`drive status\` names its file.`;
  return [
    bytesLeftOut > 0 && markup`<p class="muted">${inline(cut)}</p>`,
    markup`<div class="log">${scrolling(`Log of ${name}`, markup`<pre><code>${lines.join('\n').trimEnd()}</code></pre>`)}</div>`,
  ];
}

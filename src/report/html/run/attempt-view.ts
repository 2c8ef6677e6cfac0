import { clip, plural } from '../../../system/index.js';
import { partReason, withoutRepeats } from '../../drive/repeats.js';
import { duration } from '../../phrases.js';
import { type Content, type Markup, dotted, markup } from '../markup.js';
import { type Tone, badge, list, scrolling } from '../parts.js';
import { type AttemptSpan, type ChangedPath, tones } from './run-details.js';

const LONGEST_REASON = 4000;

export interface ShownAttempt extends AttemptSpan {
  /** Its part of the step's log. */
  log: string;
  /** It takes up an attempt that was cut short. */
  isContinued: boolean;
  /** Whether its output is an agent's reply. */
  isAgent: boolean;
  /** Its question is the run's, which the top of the page shows. */
  isAskedAbove: boolean;
  /** The run's reason, at the top of the page, holds all of its reply. */
  isQuotedAbove: boolean;
}

/** One of several attempts. Only the last, and one that a person answered, start unfolded. */
export function attemptBox(attempt: ShownAttempt, isLast: boolean): Markup {
  const { number, outcome, startMs, endMs, answer } = attempt;
  const facts = dotted(duration(endMs - startMs), exitCode(attempt), `began at ${duration(startMs)}`);
  const body = attemptBody(attempt);
  const heading = markup`<h4>Attempt ${number}${attempt.isContinued && ', continued'}${attempt.item !== undefined && `, for item ${attempt.item + 1}`}</h4>${badge(tones[outcome], outcome)}<span class="muted">${facts}</span>`;
  if (body.length === 0) return markup`<div class="attempt bare">${heading}</div>\n`;
  return markup`<details class="attempt"${(isLast || answer !== undefined) && ' open'}>
    <summary>${heading}</summary><div>${body}</div></details>\n`;
}

export function exitCode(attempt: AttemptSpan | undefined): string | undefined {
  const ran = attempt?.ran;
  return ran && (ran.code === null ? 'ended by a signal' : `exit code ${ran.code}`);
}

/** What an attempt came to, said and changed. A line that it printed is in only one of the parts. */
export function attemptBody(attempt: ShownAttempt): Content[] {
  const { step, number, outcome, answer, changes, isAskedAbove, isQuotedAbove } = attempt;
  const question = outcome === 'parked' ? clip(attempt.reason ?? '', LONGEST_REASON) : '';
  const said = attempt.isAgent ? withoutRepeats(attempt.output ?? '', question) : '';
  const failure = outcome === 'parked' || attempt.reason === null ? null : partReason(attempt.reason, attempt.log);
  const why = failure && withoutRepeats(failure.reason, said);
  // A reason that has to be cut stays whole in the log.
  const output = failure && failure.reason.length <= LONGEST_REASON ? failure.log : attempt.log;
  const log = withoutRepeats(output, `${question}\n${said}`);
  const above = markup`<p class="muted">It is at the top of this page.</p>`;
  return [
    why && reasonBox(why, tones[outcome]),
    question && part('Question', isAskedAbove ? above : reasonBox(question, 'warn')),
    answer && part(`Answer from ${answer.by}`, reasonBox(answer.text, 'info')),
    said && part('Reply', isQuotedAbove ? above : textBox(`Reply of ${step}, attempt ${number}`, said)),
    changes === null && markup`<p class="muted">It changed files, but its commit is no longer in this repository.</p>`,
    changes && changes.length > 0 && part(plural(changes.length, 'changed file'), list('files', changes.map(fileLine))),
    log.trim() && part('Log', logBox(`Log of ${step}${number > 1 ? `, attempt ${number}` : ''}`, log)),
  ].filter(Boolean);
}

function fileLine({ status, path, oldPath }: ChangedPath): Markup {
  return markup`<span class="muted">${status}</span> <code>${oldPath !== null && `${oldPath} → `}${path}</code>`;
}

export function part(label: string, content: Content): Markup {
  return markup`<div class="part"><p class="label">${label}</p>${content}</div>`;
}

export function reasonBox(reason: string, tone: Tone): Markup {
  return markup`<p class="callout reason ${tone}">${clip(reason.trim(), LONGEST_REASON)}</p>`;
}

/** Text that is read from its start. */
export function textBox(label: string, text: string): Markup {
  return markup`<div class="text-box">${scrolling(label, markup`<pre><code>${text.trimEnd()}</code></pre>`)}</div>`;
}

export function logBox(label: string, text: string): Markup {
  // A progress bar redraws its line after a carriage return, and a terminal shows only the last state.
  const lines = text.split('\n').map((line) => line.trimEnd().split('\r').at(-1));
  return markup`<div class="log">${scrolling(label, markup`<pre><code>${lines.join('\n').trimEnd()}</code></pre>`)}</div>`;
}

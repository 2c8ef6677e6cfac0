import { clip, plural } from '../../../system/index.js';
import { splitByAttempt } from '../../drive/attempt-marks.js';
import { countFacts, itemLabel } from '../../drive/items.js';
import { quotesReply } from '../../drive/repeats.js';
import type { ItemReport, RunReport, StepReport } from '../../drive/run-report.js';
import { stepSummary } from '../../drive/step-summary.js';
import { spentFacts } from '../../drive/spent.js';
import { duration } from '../../phrases.js';
import { type Content, type Markup, dotted, markup } from '../markup.js';
import { badge, list } from '../parts.js';
import { inline } from '../prose.js';
import {
  type ShownAttempt,
  attemptBody,
  attemptBox,
  exitCode,
  logBox,
  part,
  reasonBox,
  textBox,
} from './attempt-view.js';
import { type LogEnd, MOST_ATTEMPTS, type RunDetails, stepAnchor, tones } from './run-details.js';

/** What a step runs, and each of its attempts. It starts unfolded if it needs a look. */
export function stepBox(step: StepReport, index: number, report: RunReport, details: RunDetails): Markup {
  const { name, status, reason, dependsOn } = step;
  const log = details.logs.get(name) ?? { text: '', bytesLeftOut: 0 };
  const { attempts, undivided } = withLogs(step, report, details, log);
  const last = attempts.at(-1);
  const description = details.descriptions.get(name);
  const written = last?.ran?.command ? { label: 'Commands', text: last.ran.command } : description?.written;
  const changed = new Set(attempts.flatMap(({ changes }) => changes ?? []).map(({ path }) => path));
  const facts = dotted(
    description?.type !== name && description?.type,
    step.attempts > 0 && duration(step.durationMs),
    ...countFacts(step),
    exitCode(last),
    changed.size > 0 && plural(changed.size, 'changed file'),
    ...spentFacts(step.spent),
    dependsOn.length > 0 && `after ${dependsOn.join(', ')}`,
  );
  const earlier = attempts.length - MOST_ATTEMPTS;
  const told = stepSummary(step, report.summary);
  const body = [
    told && part('Summary', textBox(`Summary of ${name}`, told)),
    status !== 'completed' && reason !== null && reason !== last?.reason && reasonBox(reason, tones[status]),
    description?.when && !reason?.includes(description.when) && part('When', markup`<code>${description.when}</code>`),
    description?.forEach && part('For each', markup`<code>${description.forEach}</code>`),
    step.items?.length && part('Items', list('files', step.items.map(itemLine))),
    written && part(written.label, textBox(`What ${name} is given`, written.text)),
    description?.verification && part('Verification', textBox(`Verification of ${name}`, description.verification)),
    earlier > 0 &&
      markup`<p class="muted">${plural(earlier, 'earlier attempt is', 'earlier attempts are')} left out.</p>`,
    leftOut(log),
    ...(last && attempts.length === 1
      ? attemptBody(last)
      : attempts.slice(-MOST_ATTEMPTS).map((attempt) => attemptBox(attempt, attempt === last))),
    undivided.trim() && part('Log', logBox(`Log of ${name}`, undivided)),
  ].filter(Boolean);
  return markup`<details class="step"${(told !== null || ['failed', 'parked', 'running'].includes(status)) && ' open'}>
    <summary>${badge(tones[status], status)}<h3>${name}</h3><span class="muted">${facts}</span></summary>
    <div id="${stepAnchor(index)}" tabindex="-1">
    ${body.length > 0 ? body : markup`<p class="muted">It has no log.</p>`}</div></details>\n`;
}

function itemLine({ item, status, reason }: ItemReport, index: number): Markup {
  const why = status === 'undone' && reason !== null && markup` <span class="muted">${clip(reason, 300)}</span>`;
  return markup`${badge(tones[status], status)} ${index + 1}. <code>${itemLabel(item)}</code>${why}`;
}

/** Gives each attempt its part of the log. `undivided` is the log if that cannot be done. */
function withLogs(
  { name, status }: StepReport,
  report: RunReport,
  details: RunDetails,
  log: LogEnd,
): { attempts: ShownAttempt[]; undivided: string } {
  const own = details.attempts.filter(({ step }) => step === name);
  const numbers = own.map(({ number }) => number);
  const parts = splitByAttempt(log.text, numbers);
  const attempts = own.map((attempt, i) => ({
    ...attempt,
    // Some steps log nothing, and a log may be on another machine. The output of an `ask` is the answer above it.
    log: parts === null ? '' : parts[i] || (attempt.output === own[i - 1]?.answer?.text ? '' : (attempt.output ?? '')),
    isContinued: attempt.number === own[i - 1]?.number,
    isAgent: details.descriptions.get(name)?.isAgent ?? false,
    isQuotedAbove: status === 'failed' && i === own.length - 1 && quotesReply(report.reason, attempt.output ?? ''),
    isAskedAbove:
      status === 'parked' &&
      i === own.length - 1 &&
      attempt.reason !== null &&
      !!report.reason?.includes(attempt.reason),
  }));
  return { attempts, undivided: parts ? '' : log.text };
}

/** It starts unfolded if the run got no further. */
export function preparationBox(log: LogEnd, isLast: boolean): Markup {
  const shown = log.text.trim()
    ? logBox('Log of the preparation', log.text)
    : markup`<p class="muted">It has no log.</p>`;
  return markup`<details class="step"${isLast && ' open'}>
    <summary>${badge('quiet', 'prepare')}<h3>Before any step</h3></summary>
    <div>${leftOut(log)}${shown}</div></details>\n`;
}

function leftOut({ bytesLeftOut }: LogEnd): Content {
  const cut = `The first ${plural(bytesLeftOut, 'byte')} of the log are left out. \`drive status\` names its file.`;
  return bytesLeftOut > 0 && markup`<p class="muted">${inline(cut)}</p>`;
}

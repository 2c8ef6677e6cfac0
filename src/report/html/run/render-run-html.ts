import { plural, shortSha } from '../../../system/index.js';
import { childOutcome } from '../../drive/child-runs.js';
import { DELIVERED_ELSEWHERE, isDeliveredElsewhere } from '../../drive/delivered-elsewhere.js';
import { cancelCommand } from '../../drive/question-advice.js';
import { nextCommand } from '../../drive/render-run.js';
import { reasonBesideSteps } from '../../drive/repeats.js';
import type { RunReport } from '../../drive/run-report.js';
import type { RunSummary } from '../../drive/run-summary.js';
import { spentInAll } from '../../drive/spent.js';
import { duration } from '../../phrases.js';
import { type Content, type Markup, dotted, markup } from '../markup.js';
import { page } from '../page.js';
import { list, section } from '../parts.js';
import { inline } from '../prose.js';
import { RUN_STYLE } from '../styles/run.js';
import { reasonBox } from './attempt-view.js';
import { costTable } from './cost-table.js';
import { type RunDetails, tones } from './run-details.js';
import { preparationBox, stepBox } from './step-box.js';
import { stepGraph } from './step-graph.js';
import { timeChart } from './time-chart.js';

/** Not every browser unfolds what a link leads into. */
const SCRIPT = `
document.addEventListener('click', ({ target }) => {
  const step = document.getElementById(target.closest('.graph a')?.getAttribute('href').slice(1));
  if (step) step.closest('details').open = true;
});
`;

/** A drive run as one page that needs no other file, with a final newline. */
export function renderRunHtml(report: RunReport, details: RunDetails): string {
  const { steps, status, workflow } = report;
  const done = `${steps.filter((step) => step.status === 'completed').length} of ${plural(steps.length, 'step')} completed`;
  const graph = section('graph', 'Graph', stepGraph(steps), done);
  const times = section(
    'times',
    'Time',
    timeChart(report, details),
    'A bar for each attempt, dashed if it did not complete. Pauses are left out',
  );
  const prepared = details.preparation && preparationBox(details.preparation, details.attempts.length === 0);
  const boxes = [prepared, steps.map((step, i) => stepBox(step, i, report, details))];
  return page({
    title: `${capitalised(status)} · ${workflow} · review-swarm drive`,
    skipTo: { id: 'steps', label: 'Skip to the steps' },
    header: header(report),
    main: markup`<div class="columns">${graph}<div>${report.summary && summarySection(report.summary)}${times}${costTable(report)}${section('steps', 'Steps', boxes)}</div></div>`,
    style: RUN_STYLE,
    script: SCRIPT,
  });
}

function header(report: RunReport): Markup {
  const { run, workflow, status, base, isolation, startedAt, durationMs, flags, images } = report;
  const reason = reasonBesideSteps(report);
  const facts = dotted(
    markup`Started <time datetime="${startedAt}">${startedAt.slice(0, 16).replace('T', ' ')} UTC</time>`,
    duration(durationMs),
    markup`from <code>${shortSha(base)}</code>`,
    `isolation: ${isolation}`,
  );
  const next = nextCommand(report);
  const refuse = report.question ? markup`<p>To say no, and end the run: <code>${cancelCommand(run)}</code></p>` : '';
  const built = images.map(({ tag, id }) => markup`<p>Built <code>${tag}</code> (<code>${id}</code>)</p>`);
  const spent = spentInAll(report).map((line) => markup`<p>${inline(line)}</p>`);
  const flagged = flags.map(({ step, text }) => `Flag on ${step}: ${text}`);
  return markup`<p class="masthead"><code>review-swarm drive · run ${run}</code></p>
    <h1><span class="verdict ${tones[status]}">${capitalised(status)}</span> ${workflow}</h1>
    <p class="muted">${facts}</p>
    ${reason !== null && reasonBox(reason, tones[status])}
    <div class="outcome">${work(report)}${built}${spent}${next !== null && markup`<p>To go on: <code>${next}</code></p>`}${refuse}</div>
    ${list('notices', flagged)}`;
}

function work(report: RunReport): Content {
  const { base, result, delivery, children } = report;
  const diff = markup`The work is in a commit: <code>git diff ${shortSha(base)} ${shortSha(result)}</code>`;
  const link = (url: string): Content =>
    url.startsWith('https://') ? markup`<a href="${url}" rel="noreferrer">${url}</a>` : url;
  const changed = [
    (result !== base || !children) && markup`<p>${result === base ? 'No file was changed.' : diff}</p>`,
    children?.map((child) => markup`<p>${childOutcome(child)}${child.url && markup` · ${link(child.url)}`}</p>`),
  ];
  if (!delivery) return changed;
  const place = delivery.url ? link(delivery.url) : markup`<code>${delivery.branch ?? delivery.ref}</code>`;
  if (isDeliveredElsewhere(report)) return [changed, markup`<p>${DELIVERED_ELSEWHERE} ${place}</p>`];
  const where = delivery.branch === null ? 'left on' : 'pushed to the branch';
  return [changed, delivery.url ? markup`<p>Pull request: ${place}</p>` : markup`<p>It was ${where} ${place}.</p>`];
}

function capitalised(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

function summarySection({ headline, sections }: RunSummary): Markup {
  const parts = sections.map(({ title, lines }) => markup`<h3>${title}</h3>${list('told', lines.map(inline))}`);
  return section('summary', 'Summary', [headline !== null && markup`<p><strong>${headline}</strong></p>`, parts]);
}

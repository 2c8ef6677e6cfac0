import type { LensResult, Report } from '../../../review/report.js';
import { plural, shortSha } from '../../../system/words.js';
import { changeSize, cost, droppedBlockers, findingCounts, modelName, roundCounts } from '../../phrases.js';
import { Markup, dotted, escapeHtml, markup } from '../markup.js';
import { badge, list } from '../parts.js';
import { inline, prose } from '../prose.js';
import { tones } from './view.js';

export const VERDICT_WORDS = { passed: 'Passed', failed: 'Failed', error: 'Could not finish' };

export function verdictHeader(report: Report): Markup {
  const { verdict, change, lenses } = report;
  const range = `${shortSha(change.base)}..${change.uncommitted ? 'uncommitted work' : shortSha(change.head)}`;
  const facts = dotted(
    change.pr !== null && `PR #${change.pr}`,
    change.head !== '' && dotted(markup`<code>${range}</code>`, changeSize(change.files)),
    cost(lenses, report.durationMs),
    roundCounts(lenses),
  );
  const notices = [droppedBlockers(lenses) ?? [], report.notices].flat();
  // The one text that is not sanitised: code wrote it, and scripts look for it.
  const line = new Markup(escapeHtml(report.line));
  return markup`<div class="masthead"><code>${line}</code>
    <nav><a href="#findings">Findings</a> <a href="#coverage">Coverage</a> ${lenses.length > 0 && markup`<a href="#cost">Cost</a>`}</nav></div>
    <h1><span class="verdict ${tones[verdict]}">${VERDICT_WORDS[verdict]}</span> ${change.title || range}</h1>
    <p class="muted">${facts}</p>
    ${lenses.length > 0 && markup`<div class="lenses">${lenses.map(lensCard)}</div>`}
    ${list('notices', notices.map(inline))}`;
}

function lensCard(lens: LensResult): Markup {
  const { name, verdict, error, summary, findings, notices } = lens;
  const counts = findingCounts(findings) || (error === null && 'No findings');
  const noticed = notices.length > 0 && markup`<a href="#coverage">${plural(notices.length, 'notice')}</a>`;
  return markup`<div class="lens"><div class="heading"><h2>${name}</h2>${badge(tones[verdict], verdict)}</div>
    <p class="muted">${dotted(counts, modelName(lens), lens.cached && 'stored result', noticed)}</p>
    ${error !== null && markup`<div class="callout warn"><strong>Could not finish.</strong>${prose(error)}</div>`}
    ${prose(summary)}</div>`;
}

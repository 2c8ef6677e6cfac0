import { severities } from '../../../probes/index.js';
import type { LensResult, Report } from '../../../review/index.js';
import { clip, clipStart, plural, shortSha } from '../../../system/index.js';
import { extendsLines } from '../../extends-line.js';
import {
  changeSize,
  cost,
  distinctFindings,
  findingCounts,
  modelName,
  pathAndLine,
  roundCounts,
} from '../../phrases.js';
import { splitError, testsLine } from '../../shown-proof.js';
import { verdictRemarks } from '../../verdict-remarks.js';
import { createHighlighter } from '../highlight.js';
import { type Content, Markup, dotted, escapeHtml, markup } from '../markup.js';
import { page } from '../page.js';
import { badge, list, section } from '../parts.js';
import { inline, prose } from '../prose.js';
import { CODE_STYLE, REVIEW_STYLE } from '../styles/review.js';
import { accountSections } from './account-sections.js';
import { changesSection } from './changes-section.js';
import { type ShownFinding, chooseShown } from './choose-shown.js';
import { filterKeys, placeOf, proofBadge } from './finding-card.js';
import { type PageContext, tones } from './page-context.js';
import { REVIEW_SCRIPT } from './script.js';

/** The report as one page that needs no other file, with a final newline. */
export function renderHtml(report: Report, context: PageContext): string {
  const { change, verdict, lenses } = report;
  const view = { ...context, change, highlight: createHighlighter() };
  const shown = chooseShown(report);
  const counts = findingCounts(distinctFindings(lenses));
  const findings = [toolbar(report, shown.findings), findingIndex(shown.findings), changesSection(report, shown, view)];
  return page({
    title: `${VERDICT_WORDS[verdict]} · ${change.title || shortSha(change.head)} · review-swarm`,
    skipTo: { id: 'findings', label: 'Skip to the findings' },
    header: verdictHeader(report, shown.findings),
    main: [section('findings', 'Findings and diff', findings, counts || 'No findings'), accountSections(report)],
    style: CODE_STYLE + REVIEW_STYLE,
    script: REVIEW_SCRIPT,
  });
}

const VERDICT_WORDS = { passed: 'Passed', failed: 'Failed', error: 'Could not finish' };

function verdictHeader(report: Report, [worst]: readonly ShownFinding[]): Markup {
  const { verdict, change, lenses } = report;
  const range = `${shortSha(change.base)}..${change.uncommitted ? 'uncommitted work' : shortSha(change.head)}`;
  const facts = dotted(
    change.pr !== null && `PR #${change.pr}`,
    change.head !== '' && dotted(markup`<code>${range}</code>`, changeSize(change.files)),
    cost(lenses, report.durationMs),
    roundCounts(lenses),
  );
  // The one text that is not sanitised: code wrote it, and scripts look for it.
  const line = new Markup(escapeHtml(report.line));
  return markup`<div class="masthead"><code>${line}</code>
    <nav><a href="#findings">Findings</a> <a href="#coverage">Coverage</a> ${lenses.length > 0 && markup`<a href="#cost">Cost</a>`}</nav></div>
    <h1><span class="verdict ${tones[verdict]}">${VERDICT_WORDS[verdict]}</span> ${change.title || range}</h1>
    ${list('notices', verdictRemarks(report).map(inline))}
    ${worst?.severity === 'blocker' && firstBlocker(worst)}
    <p class="muted">${facts}</p>
    ${lenses.length > 0 && markup`<div class="lenses">${lenses.map(lensCard)}</div>`}
    ${list('notices', [...extendsLines(report), ...report.notices].map(inline))}`;
}

/** For a narrow screen, where the lenses' cards would push every finding out of sight. */
function firstBlocker(finding: ShownFinding): Markup {
  return markup`<a class="lead bad" href="#${finding.anchor}" ${filterKeys(finding)}>${badge('bad', 'blocker')}
    <strong>${inline(finding.title || 'Untitled')}</strong> <span class="place">${placeOf(finding)}</span>
    <span class="why">${inline(clip(finding.body.split(/\n\s*\n|\n```/, 1).join(''), 300))}</span></a>`;
}

function lensCard(lens: LensResult): Markup {
  const { name, verdict, error, summary, findings, notices, tests } = lens;
  const counts = findingCounts(findings) || (error === null && 'No findings');
  const noticed = notices.length > 0 && markup`<a href="#coverage">${plural(notices.length, 'notice')}</a>`;
  return markup`<div class="lens"><div class="heading"><h2>${name}</h2>${badge(tones[verdict], verdict)}</div>
    <p class="muted">${dotted(counts, modelName(lens), lens.cached && 'stored result', noticed)}</p>
    ${tests && markup`<p>${inline(testsLine(tests))}</p>`}
    ${error !== null && errorCallout(error)}
    ${prose(summary)}</div>`;
}

function errorCallout(error: string): Markup {
  const { message, output } = splitError(error);
  return markup`<div class="callout warn"><strong>Could not finish.</strong>${prose(message)}
    ${output !== '' && markup`<pre><code>${clipStart(output, 10_000)}</code></pre>`}</div>`;
}

/** The filters, and the way from one finding to the next. The page's script shows it, since it works only with that. */
function toolbar({ lenses }: Report, findings: readonly ShownFinding[]): Content {
  function choices(key: 'lens' | 'severity', legend: string, values: readonly string[]): Markup {
    const boxes = values.map((value) => {
      const count = findings.filter((finding) =>
        key === 'lens' ? finding.lenses.includes(value) : finding.severity === value,
      ).length;
      const box = markup`<input type="checkbox" name="${key}" value="${value}" autocomplete="off" checked>`;
      return count > 0 && markup`<label>${box}${value} <span class="muted">${count}</span></label>`;
    });
    return markup`<fieldset><legend>${legend}</legend>${boxes}</fieldset>`;
  }
  const names = lenses.map(({ name }) => name);
  return (
    findings.length > 0 &&
    markup`<div class="toolbar" hidden>${choices('severity', 'Severity', severities)}${choices('lens', 'Lens', names)}
    <div class="stepper" role="group" aria-label="Go to a finding"><span id="position" class="muted" role="status"></span>
    <button type="button" id="previous" aria-keyshortcuts="k">Previous <kbd aria-hidden="true">k</kbd></button>
    <button type="button" id="next" aria-keyshortcuts="j">Next <kbd aria-hidden="true">j</kbd></button>
    </div></div>`
  );
}

/** One line for each finding, leading to it. A lone finding is in sight without that. */
function findingIndex(findings: readonly ShownFinding[]): Content {
  const items = findings.map((finding) => {
    const { anchor, severity, title, path, line } = finding;
    return markup`<li ${filterKeys(finding)}><a href="#${anchor}">${badge(tones[severity], severity)}
      <span>${inline(title || 'Untitled')}${proofBadge(finding)}</span>
      <code class="muted">${path === null ? 'description' : pathAndLine(path, line)}</code></a></li>`;
  });
  return findings.length > 1 && markup`<ol class="index" aria-label="Findings, most severe first">${items}</ol>`;
}

import { severities } from '../../../probes/finding.js';
import type { Report } from '../../../review/report.js';
import { pathAndLine } from '../../phrases.js';
import { type Content, type Markup, markup } from '../markup.js';
import { badge } from '../parts.js';
import { inline } from '../prose.js';
import type { ShownFinding } from './choose-shown.js';
import { filterKeys } from './finding-card.js';
import { tones } from './view.js';

/** The filters, and the way from one finding to the next. The page's script shows it, since it works only with that. */
export function toolbar({ lenses }: Report, findings: readonly ShownFinding[]): Content {
  function choices(key: 'lens' | 'severity', legend: string, values: readonly string[]): Markup {
    const boxes = values.map((value) => {
      const count = findings.filter((finding) => finding[key] === value).length;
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
export function findingIndex(findings: readonly ShownFinding[]): Content {
  const items = findings.map((finding) => {
    const { anchor, severity, title, path, line } = finding;
    return markup`<li ${filterKeys(finding)}><a href="#${anchor}">${badge(tones[severity], severity)}
      <span>${inline(title || 'Untitled')}</span>
      <code class="muted">${path === null ? 'description' : pathAndLine(path, line)}</code></a></li>`;
  });
  return findings.length > 1 && markup`<ol class="index" aria-label="Findings, most severe first">${items}</ol>`;
}

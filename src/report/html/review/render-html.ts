import type { Report } from '../../../review/report.js';
import { shortSha } from '../../../system/words.js';
import { findingCounts } from '../../phrases.js';
import { createHighlighter } from '../highlight.js';
import { page } from '../page.js';
import { section } from '../parts.js';
import { CODE_STYLE } from '../styles/code.js';
import { REVIEW_STYLE } from '../styles/review.js';
import { accountSections } from './account-sections.js';
import type { PageContext } from './backdrop.js';
import { changesSection } from './changes-section.js';
import { chooseShown } from './choose-shown.js';
import { findingIndex, toolbar } from './navigation.js';
import { REVIEW_SCRIPT } from './script.js';
import { VERDICT_WORDS, verdictHeader } from './verdict-header.js';

/** The report as one page that needs no other file, with a final newline. */
export function renderHtml(report: Report, context: PageContext): string {
  const { change, verdict, lenses } = report;
  const view = { ...context, change, highlight: createHighlighter() };
  const shown = chooseShown(report);
  const counts = findingCounts(lenses.flatMap((lens) => lens.findings));
  const findings = [toolbar(report, shown.findings), findingIndex(shown.findings), changesSection(report, shown, view)];
  return page({
    title: `${VERDICT_WORDS[verdict]} · ${change.title || shortSha(change.head)} · review-swarm`,
    skipTo: { id: 'findings', label: 'Skip to the findings' },
    header: verdictHeader(report),
    main: [section('findings', 'Findings and diff', findings, counts || 'No findings'), accountSections(report)],
    style: CODE_STYLE + REVIEW_STYLE,
    script: REVIEW_SCRIPT,
  });
}

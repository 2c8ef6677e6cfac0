import type { LensResult, LensVerdict, Report } from '../review/report.js';
import { clip, plural } from '../system/words.js';
import { joinBlocks, titledList } from './markdown/blocks.js';
import { fewerAndFewer, firstThatFits, shortenedNotice } from './markdown/fit.js';
import { skippedFiles } from './markdown/folded-lists.js';
import { type Linking, findingLink, reviewedCommit } from './markdown/links.js';
import type { MarkdownOptions } from './markdown/options.js';
import { changeSize, cost, droppedBlockers, findingCounts, roundCounts } from './phrases.js';
import { codeSpan } from './sanitise/code.js';
import { markdownLine } from './sanitise/markdown-line.js';

const BADGES: Record<LensVerdict, string> = { pass: '✅ pass', fail: '❌ fail', error: '⚠️ error' };
const LONGEST_ITEM = 300;

/** The swarm's verdict as Markdown, with no final newline. It is empty if even the 🎯 line does not fit. */
export function renderVerdict(report: Report, options: MarkdownOptions = {}): string {
  return firstThatFits(versions(report, { change: report.change, blobUrl: options.blobUrl }), options);
}

function* versions(report: Report, linking: Linking): Generator<string> {
  const { lenses, change } = report;
  const top = joinBlocks(report.line, droppedBlockers(lenses));
  const lists = [
    { title: 'Blockers', noun: 'blocker', items: lenses.flatMap((lens) => blockerItems(lens, linking)) },
    { title: 'Could not finish', noun: 'error', items: lenses.flatMap(errorItems) },
    { title: 'Notices', noun: 'notice', items: report.notices.map(markdownLine) },
  ];
  const verdict = (most: number, ending: string): string =>
    joinBlocks(
      top,
      overview(report, linking),
      ...lists.map(({ title, items }) => titledList(title, items.slice(0, most))),
      ending,
      `<sub>${cost(lenses, report.durationMs)}</sub>`,
    );

  const skipped = skippedFiles(change);
  yield verdict(Infinity, skipped);
  for (const most of fewerAndFewer(Math.max(...lists.map(({ items }) => items.length)))) {
    const cut = lists.flatMap(({ noun, items }) => (items.length > most ? [plural(items.length - most, noun)] : []));
    yield verdict(most, shortenedNotice(skipped ? ['the skipped files', ...cut] : cut));
  }
  yield joinBlocks(top, shortenedNotice(['everything else']));
  yield top;
  yield report.line;
}

function overview({ lenses, change, complete }: Report, linking: Linking): string {
  if (lenses.length === 0) {
    return change.head === '' ? 'No lens ran.' : `No lens ran on ${reviewedCommit(linking)}.`;
  }
  const rounds = roundCounts(lenses);
  const partial = complete ? '' : ' Not every configured lens ran.';
  return joinBlocks(
    `Reviewed ${reviewedCommit(linking)}: ${changeSize(change.files)}.${partial}${rounds && ` Since the last round: ${rounds}.`}`,
    ['| Lens | Verdict | Findings | Model |', '| --- | --- | --- | --- |', ...lenses.map(row)].join('\n'),
  );
}

function row({ name, verdict, findings, model }: LensResult): string {
  const reviewer = model === null ? 'probes only' : codeSpan(model);
  return `| ${markdownLine(name)} | ${BADGES[verdict]} | ${findingCounts(findings) || 'none'} | ${reviewer} |`;
}

function blockerItems(lens: LensResult, linking: Linking): string[] {
  return lens.findings
    .filter((finding) => finding.severity === 'blocker')
    .map((finding) => `${item(lens, finding.title)} · ${findingLink(finding, linking)} · id ${codeSpan(finding.id)}`);
}

function errorItems(lens: LensResult): string[] {
  return lens.error === null ? [] : [item(lens, lens.error)];
}

function item(lens: LensResult, text: string): string {
  return `${markdownLine(lens.name)} · ${markdownLine(clip(text, LONGEST_ITEM))}`;
}

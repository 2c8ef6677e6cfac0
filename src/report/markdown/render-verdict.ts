import type { Finding } from '../../probes/index.js';
import type { LensResult, LensVerdict, Report } from '../../review/index.js';
import { clip, plural } from '../../system/index.js';
import { extendsLines } from '../extends-line.js';
import { changeSize, cost, findingCounts, raisedBy, roundCounts } from '../phrases.js';
import { codeSpan } from '../sanitise/code.js';
import { markdownLine } from '../sanitise/markdown.js';
import { shownProof, splitError, testsLine } from '../shown-proof.js';
import { verdictRemarks } from '../verdict-remarks.js';
import {
  type MarkdownOptions,
  fewerAndFewer,
  firstThatFits,
  fits,
  joinBlocks,
  shortenedNotice,
  titledList,
} from './blocks.js';
import { skippedFiles } from './folded-lists.js';
import { type Linking, findingLink, reviewedCommit } from './links.js';
import { renderTranscript } from './render-transcript.js';

const BADGES: Record<LensVerdict, string> = { pass: '✅ pass', fail: '❌ fail', error: '⚠️ error' };
const LONGEST_ITEM = 300;

/** The swarm's verdict as Markdown, with no final newline. It is empty if even the 🎯 line does not fit. */
export function renderVerdict(report: Report, options: MarkdownOptions = {}): string {
  return firstThatFits(versions(report, { change: report.change, blobUrl: options.blobUrl }), options);
}

function* versions(report: Report, linking: Linking): Generator<string> {
  const { lenses, change } = report;
  const top = joinBlocks(report.line, ...verdictRemarks(report).map(markdownLine));
  const lists = [
    { title: 'Blockers', noun: 'blocker', items: lenses.flatMap((lens) => blockerItems(lens, linking)) },
    { title: 'Could not finish', noun: 'error', items: lenses.flatMap(errorItems) },
    {
      title: 'Proved, and not blocking',
      noun: 'proved finding',
      items: lenses.flatMap((lens) => provedItems(lens, linking)),
    },
    { title: 'Notices', noun: 'notice', items: report.notices.map(markdownLine) },
  ];
  const verdict = (most: number, ending: string): string =>
    joinBlocks(
      top,
      overview(report, linking),
      ...extendsLines(report, codeSpan),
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
    ...lenses.flatMap(({ tests }) => (tests ? markdownLine(testsLine(tests)) : [])),
  );
}

function row({ name, verdict, findings, model, notNeeded }: LensResult): string {
  const reviewer = notNeeded ? 'not needed' : model === null ? 'probes only' : codeSpan(model);
  return `| ${markdownLine(name)} | ${BADGES[verdict]} | ${findingCounts(findings) || 'none'} | ${reviewer} |`;
}

function blockerItems(lens: LensResult, linking: Linking): string[] {
  return lens.findings
    .filter(({ severity, sameAs }) => severity === 'blocker' && !sameAs)
    .map((finding) => findingItem(lens, finding, shownProof(finding)?.label.toLowerCase(), linking));
}

/** A note has no inline comment, so this is where one that was proved is seen. */
function provedItems(lens: LensResult, linking: Linking): string[] {
  return lens.findings
    .filter((finding) => finding.severity !== 'blocker' && !finding.sameAs && !finding.settled && shownProof(finding))
    .map((finding) => findingItem(lens, finding, finding.severity, linking));
}

function findingItem(lens: LensResult, finding: Finding, mark: string | undefined, linking: Linking): string {
  const named = item(raisedBy(lens, finding).join(', '), finding.title);
  return [named, mark && `**${mark}**`, findingLink(finding, linking), `id ${codeSpan(finding.id)}`]
    .filter(Boolean)
    .join(' · ');
}

function errorItems(lens: LensResult): string[] {
  if (lens.error === null) return [];
  const { message, output } = splitError(lens.error);
  return [item(lens.name, message) + (output && " see the lens's transcript.")];
}

function item(source: string, text: string): string {
  return `${markdownLine(source)} · ${markdownLine(clip(text, LONGEST_ITEM))}`;
}

const SEPARATOR = '\n\n---\n\n';
const RANK: Record<LensVerdict, number> = { pass: 0, error: 1, fail: 2 };

/**
 * The verdict and every transcript, as one document with a final newline. Teams merge on a last line of
 * `REVIEW_PASSED`, so the worst transcript comes last.
 */
export function renderMarkdown(report: Report, options: MarkdownOptions = {}): string {
  const { blobUrl } = options;
  const parts = report.lenses
    .toSorted((a, b) => RANK[a.verdict] - RANK[b.verdict])
    .map((lens) => ({ lens, text: renderTranscript(report, lens, { blobUrl }) }));
  const document = (verdict: string): string => {
    const shown = parts.filter(({ text }) => text !== '');
    const texts = shown.map(({ text }) => text);
    // The worst may not have fitted, or the swarm may be held up by something that is no lens.
    const misleads = report.verdict !== 'passed' && shown.at(-1)?.lens.verdict === 'pass';
    return verdict && `${(misleads ? [...texts, verdict] : [verdict, ...texts]).join(SEPARATOR)}\n`;
  };
  const unlimited = document(renderVerdict(report, { blobUrl }));
  if (fits(unlimited, options)) return unlimited;

  let room = minus(options, '\n');
  const verdict = renderVerdict(report, share(room, parts.length > 0 ? 2 : 1)) || renderVerdict(report, room);
  room = minus(room, verdict);
  // Shortest first, so that what a short transcript leaves of its share goes to the long ones.
  for (const [i, part] of parts.toSorted((a, b) => a.text.length - b.text.length).entries()) {
    part.text = renderTranscript(report, part.lens, minus(share(room, parts.length - i), SEPARATOR));
    if (part.text) room = minus(room, SEPARATOR + part.text);
  }
  return document(verdict);
}

function minus({ maxLength = Infinity, maxBytes = Infinity, blobUrl }: MarkdownOptions, text: string): MarkdownOptions {
  return { blobUrl, maxLength: maxLength - text.length, maxBytes: maxBytes - Buffer.byteLength(text) };
}

function share({ maxLength = Infinity, maxBytes = Infinity, blobUrl }: MarkdownOptions, ways: number): MarkdownOptions {
  return { blobUrl, maxLength: maxLength / ways, maxBytes: maxBytes / ways };
}

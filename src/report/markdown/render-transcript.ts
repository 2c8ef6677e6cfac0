import type { Evidence, Finding, Severity } from '../../probes/index.js';
import type { LensResult, LensVerdict, Report } from '../../review/index.js';
import { clip, plural } from '../../system/index.js';
import { excerptRows } from '../excerpt-rows.js';
import { asShown, challengeEvidenceLabel, findingCounts, remarksOn, roundCounts, statusLabel } from '../phrases.js';
import { codeBlock, codeSpan } from '../sanitise/code.js';
import { markdownLine, markdownText } from '../sanitise/markdown.js';
import { PROOF_ROOMS, type ProofRoom, VERIFIED, isVerified, splitError, testsLine } from '../shown-proof.js';
import {
  type MarkdownOptions,
  fewerAndFewer,
  firstThatFits,
  joinBlocks,
  shortenedNotice,
  titledList,
} from './blocks.js';
import { whatWasDropped, whatWasRead } from './folded-lists.js';
import { type Linking, fileLink, findingLink, refLink, reviewedCommit } from './links.js';
import { languageOf, proofMarkdown } from './proof-markdown.js';

/** Teams merge automatically on these. */
const TOKENS: Record<LensVerdict, string> = { pass: 'REVIEW_PASSED', fail: 'REVIEW_FAILED', error: 'REVIEW_ERROR' };
const SECTIONS: Record<Severity, string> = { blocker: 'Blockers', concern: 'Concerns', note: 'Notes' };
const SHORT_PROSE = 500;

/** How much of a transcript is shown. */
interface Extent {
  folds: boolean;
  /** Whether the summary and the error are whole, and the notices are there. */
  prose: boolean;
  detail: FindingDetail;
  proofs: ProofRoom;
  /** The most findings of each severity. */
  most: Record<Severity, number>;
}

/** One lens's result as Markdown. It ends with the token, and no newline. It is empty if even that does not fit. */
export function renderTranscript(report: Report, lens: LensResult, options: MarkdownOptions = {}): string {
  return firstThatFits(versions(lens, { change: report.change, blobUrl: options.blobUrl }), options);
}

function* versions(lens: LensResult, linking: Linking): Generator<string> {
  for (const extent of extents(lens)) yield transcript(lens, extent, linking);
  yield joinBlocks(heading(lens), shortenedNotice(['everything else']), TOKENS[lens.verdict]);
  yield joinBlocks(heading(lens), TOKENS[lens.verdict]);
  yield TOKENS[lens.verdict];
}

/** From the whole to the least, giving up first what matters least. */
function* extents(lens: LensResult): Generator<Extent> {
  const most = { blocker: Infinity, concern: Infinity, note: Infinity };
  const full = { folds: false, prose: true, detail: 'full', proofs: PROOF_ROOMS.short, most } as const;
  const count = (severity: Severity): number => withSeverity(lens, severity).length;
  const hasProofs = lens.findings.some(({ proof }) => proof);
  yield { ...full, folds: true, proofs: PROOF_ROOMS.whole };
  if (hasProofs) yield* [PROOF_ROOMS.noOutput, PROOF_ROOMS.short].map((proofs) => ({ ...full, folds: true, proofs }));
  for (const note of fewerAndFewer(count('note'))) yield { ...full, most: { ...most, note } };
  for (const concern of fewerAndFewer(count('concern'))) yield { ...full, most: { ...most, concern, note: 0 } };
  const blockers = { ...full, prose: false, most: { ...most, concern: 0, note: 0 } };
  yield blockers;
  if (hasProofs) yield { ...blockers, proofs: PROOF_ROOMS.least };
  yield { ...blockers, detail: 'brief' };
  for (const blocker of fewerAndFewer(count('blocker'))) {
    yield { ...blockers, detail: 'title', most: { ...blockers.most, blocker } };
  }
}

function transcript(lens: LensResult, extent: Extent, linking: Linking): string {
  const prose = (text: string): string => markdownText(extent.prose ? text : clip(text, SHORT_PROSE));
  const rounds = roundCounts([lens]);
  const model = lens.model === null ? 'probes only, and no model' : codeSpan(lens.model);
  return joinBlocks(
    heading(lens),
    !lens.notNeeded &&
      `Reviewed ${reviewedCommit(linking)} with ${model}.${lens.cached ? ' Its result for the same input was stored, so it was not asked again.' : ''}`,
    rounds !== '' && `Since the last round: ${rounds}.`,
    lens.tests !== undefined && markdownLine(testsLine(lens.tests)),
    lens.error !== null && errorMarkdown(extent.prose ? lens.error : clip(lens.error, SHORT_PROSE)),
    prose(lens.summary),
    section(lens, 'blocker', extent, linking) || joinBlocks('### Blockers', 'None'),
    section(lens, 'concern', extent, linking),
    section(lens, 'note', extent, linking),
    extent.prose &&
      titledList(
        'Fixed',
        lens.fixed.map(({ id, severity, title }) => `${severity} · ${markdownLine(title)} · id ${codeSpan(id)}`),
      ),
    extent.prose && titledList('Notices', lens.notices.map(markdownLine)),
    extent.folds ? joinBlocks(whatWasRead(linking.change, lens), whatWasDropped(lens)) : leftOut(lens, extent),
    TOKENS[lens.verdict],
  );
}

function errorMarkdown(error: string): string {
  const { message, output } = splitError(error);
  return joinBlocks('**This lens could not finish.**', markdownText(message), output && codeBlock(output));
}

function heading(lens: LensResult): string {
  return `## ${markdownLine(lens.name)} lens — ${lens.verdict.toUpperCase()}`;
}

function section(lens: LensResult, severity: Severity, extent: Extent, linking: Linking): string {
  const all = withSeverity(lens, severity);
  if (all.length === 0) return '';
  const shown = all.slice(0, extent.most[severity]);
  return joinBlocks(
    `### ${SECTIONS[severity]}`,
    shown.map((finding, i) => findingMarkdown(asShown(finding), i + 1, extent, linking)).join('\n\n'),
    shown.length < all.length && `_${findingCounts(all.slice(shown.length))} not shown._`,
  );
}

function leftOut(lens: LensResult, { prose, detail, most }: Extent): string {
  const hidden = (severity: Severity): string => findingCounts(withSeverity(lens, severity).slice(most[severity]));
  const parts = [
    'what the lens read',
    lens.dropped.length > 0 && plural(lens.dropped.length, 'dropped finding'),
    hidden('note'),
    hidden('concern'),
    !prose && lens.notices.length > 0 && plural(lens.notices.length, 'notice'),
    !prose && lens.summary.length > SHORT_PROSE && 'the end of the summary',
    !prose && (lens.error ?? '').length > SHORT_PROSE && 'the end of the error',
    detail !== 'full' && lens.verdict === 'fail' && "the blockers' details",
    hidden('blocker'),
  ];
  return shortenedNotice(parts.flatMap((part) => (part ? [part] : [])));
}

function withSeverity(lens: LensResult, severity: Severity): Finding[] {
  return lens.findings.filter((finding) => finding.severity === severity);
}

/** `brief` keeps the start of the body, and `title` none of it. Neither shows code or evidence. */
type FindingDetail = 'full' | 'brief' | 'title';

const SHORT_TITLE = 200;
const SHORT_BODY = 500;

function findingMarkdown(finding: Finding, number: number, { detail, proofs }: Extent, linking: Linking): string {
  const title = markdownLine(detail === 'full' ? finding.title : clip(finding.title, SHORT_TITLE));
  const status = statusLabel(finding);
  const heading = joinBlocks(
    `**${number}. ${title || 'Untitled'}**`,
    `In ${findingLink(finding, linking)} · ${codeSpan(finding.rule)} · id ${codeSpan(finding.id)}${status && ` · **${status}**`}`,
  );
  if (detail === 'title') return heading;
  if (detail === 'brief') return joinBlocks(heading, markdownText(clip(finding.body, SHORT_BODY)));
  const language = languageOf(finding.path);
  return joinBlocks(
    heading,
    markdownText(finding.body),
    excerpt(finding, language),
    proofMarkdown(finding, proofs),
    finding.commits.length > 0 && `**Commits** ${finding.commits.map((sha) => refLink(sha, linking)).join(', ')}`,
    titledList(
      'Evidence',
      finding.evidence.map((evidence) => evidenceItem(evidence, linking)),
    ),
    suggestion(finding.suggestion, language),
    isVerified(finding) && `**Verified** ${VERIFIED}`,
    ...remarksOn(finding).map(({ label, text }) => `**${label}** ${markdownLine(text)}`),
    finding.challenge?.evidence
      ? titledList(challengeEvidenceLabel(finding), [evidenceItem(finding.challenge.evidence, linking)])
      : '',
  );
}

function excerpt(finding: Finding, language: string): string {
  const rows = excerptRows(finding);
  if (rows.length === 0) return '';
  const lines = rows.map(({ number, quoted, text }) =>
    number === '' ? text : `${quoted ? '>' : ' '} ${number} │ ${text}`.trimEnd(),
  );
  return codeBlock(lines.join('\n'), language);
}

function evidenceItem({ ref, path, line, quote }: Evidence, linking: Linking): string {
  const place = path === null ? '' : `, ${fileLink({ path, line }, ref, linking)}`;
  return `In ${refLink(ref, linking)}${place}${quote === '' ? '' : ` · ${codeSpan(quote)}`}`;
}

function suggestion(text: string | null, language: string): string {
  if (text === null) return '';
  return text === ''
    ? '**Suggestion** Remove the quoted lines.'
    : joinBlocks('**Suggestion**', codeBlock(text, language));
}

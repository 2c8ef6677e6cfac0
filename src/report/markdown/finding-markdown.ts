import type { Evidence, Finding } from '../../probes/finding.js';
import { clip } from '../../system/words.js';
import { excerptRows } from '../excerpt-rows.js';
import { remarksOn, statusLabel } from '../phrases.js';
import { codeBlock, codeSpan, passiveLanguage } from '../sanitise/code.js';
import { markdownLine } from '../sanitise/markdown-line.js';
import { markdownText } from '../sanitise/markdown-text.js';
import { joinBlocks, titledList } from './blocks.js';
import { type Linking, fileLink, findingLink, refLink } from './links.js';

/** `brief` keeps the start of the body, and `title` none of it. Neither shows code or evidence. */
export type FindingDetail = 'full' | 'brief' | 'title';

const SHORT_TITLE = 200;
const SHORT_BODY = 500;

export function findingMarkdown(finding: Finding, number: number, detail: FindingDetail, linking: Linking): string {
  const title = markdownLine(detail === 'full' ? finding.title : clip(finding.title, SHORT_TITLE));
  const status = statusLabel(finding);
  const heading = joinBlocks(
    `**${number}. ${title || 'Untitled'}**`,
    `In ${findingLink(finding, linking)} · ${codeSpan(finding.rule)} · id ${codeSpan(finding.id)}${status && ` · **${status}**`}`,
  );
  if (detail === 'title') return heading;
  if (detail === 'brief') return joinBlocks(heading, markdownText(clip(finding.body, SHORT_BODY)));
  const language = passiveLanguage(/\.(\w+)$/.exec(finding.path ?? '')?.[1] ?? '');
  return joinBlocks(
    heading,
    markdownText(finding.body),
    excerpt(finding, language),
    finding.commits.length > 0 && `**Commits** ${finding.commits.map((sha) => refLink(sha, linking)).join(', ')}`,
    titledList(
      'Evidence',
      finding.evidence.map((evidence) => evidenceItem(evidence, linking)),
    ),
    suggestion(finding.suggestion, language),
    ...remarksOn(finding).map(({ label, text }) => `**${label}** ${markdownLine(text)}`),
    finding.challenge?.evidence ? titledList('Disproof', [evidenceItem(finding.challenge.evidence, linking)]) : '',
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

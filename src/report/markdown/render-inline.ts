import type { Finding } from '../../probes/index.js';
import { MASK, clip } from '../../system/index.js';
import { asShown, remarksOn } from '../phrases.js';
import { codeBlock, codeSpan } from '../sanitise/code.js';
import { markdownLine, markdownText } from '../sanitise/markdown.js';
import { PROOF_ROOMS, VERIFIED, isVerified } from '../shown-proof.js';
import { firstThatFits, joinBlocks } from './blocks.js';
import { type Linking, refLink } from './links.js';
import { proofMarkdown } from './proof-markdown.js';

/** One finding as Markdown for a comment beside its code. Together the parts stay under 16,000 characters. */
export interface InlineText {
  /** One line. */
  title: string;
  detail: string;
  /** A block that GitHub offers to commit in place of the finding's own lines, or empty. */
  suggestion: string;
}

const LONGEST = { title: 2000, detail: 7000, suggestion: 6000 };
/** What sanitising leaves behind. A report that was read from JSON has been through it already. */
const SANITISED = /[·◎]|⟨U\+/;

export function renderInline(raised: Finding, lens: string, linking: Linking): InlineText {
  const finding = asShown(raised);
  const source = `${markdownLine(clip(lens, 64))} lens · id ${codeSpan(finding.id)}`;
  const titles = [300, 60].map((most) => `${markdownLine(clip(finding.title, most)) || 'Untitled'} · ${source}`);
  return {
    title: firstThatFits(titles, { maxLength: LONGEST.title }),
    detail: firstThatFits(details(finding, linking), { maxLength: LONGEST.detail }),
    suggestion: firstThatFits([withVerified(suggestionBlock(finding), finding)], { maxLength: LONGEST.suggestion }),
  };
}

function* details(finding: Finding, linking: Linking): Generator<string> {
  const { body, commits, rule } = finding;
  const { whole, noOutput, least } = PROOF_ROOMS;
  for (const room of finding.proof ? [whole, noOutput, least] : [whole]) {
    yield joinBlocks(
      markdownText(body),
      proofMarkdown(finding, room),
      commits.length > 0 && `**Commits** ${commits.map((sha) => refLink(sha, linking)).join(', ')}`,
      ...remarksOn(finding).map(({ label, text }) => `**${label}** ${markdownLine(text)}`),
      `Rule ${codeSpan(rule)}`,
    );
  }
  for (const most of [4000, 500]) {
    for (const proof of [proofMarkdown(finding, least), '']) {
      yield joinBlocks(
        markdownText(clip(body, most)),
        proof,
        "_Shortened to fit. The whole is in the lens's transcript._",
      );
    }
  }
}

function withVerified(block: string, finding: Finding): string {
  return block && joinBlocks(isVerified(finding) && `**Verified suggestion** ${VERIFIED}`, block);
}

/** One click commits it, so it is offered only if it is, to the letter, what was proposed. */
function suggestionBlock({ suggestion, side }: Finding): string {
  if (suggestion === null || side !== 'head') return '';
  if (suggestion === '') return '```suggestion\n```';
  const code = suggestion.replace(/\n$/, '');
  const block = codeBlock(code, 'suggestion');
  const shown = block.split('\n').slice(1, -1).join('\n');
  return shown === code && !code.includes(MASK) && !SANITISED.test(code) ? block : '';
}

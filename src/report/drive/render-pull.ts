import { clip, clipStart } from '../../system/index.js';
import { fewerAndFewer, firstThatFits, folded, joinBlocks, list, titledList } from '../markdown/blocks.js';
import { BREAK } from '../sanitise/break-signals.js';
import { backtickSpan, codeBlock, codeSpan } from '../sanitise/code.js';
import { markdownLine, markdownText } from '../sanitise/markdown.js';
import { plainLine, plainText } from '../sanitise/plain-text.js';
import { type WorkIdentity, identityMarker, identityTrailer } from './work-identity.js';

/** Secrets are already masked. All but `run`, `tree`, `closes`, `identity`, each `verdict` and `notices` is untrusted. */
export interface PullFacts {
  run: string;
  tree: string;
  title: string;
  objective: string;
  scope: readonly string[];
  verifications: readonly { step: string; output: string }[];
  reviews: readonly { verdict: string; findings: string }[];
  /** The checks that did not run. */
  skipped?: Record<'verifications' | 'reviews', readonly { step: string; reason: string }[]>;
  flags: readonly { step: string; text: string }[];
  notices: readonly string[];
  /** The issue that merging the pull request closes. */
  closes?: number | null;
  identity?: WorkIdentity;
}

const BODY_CHARACTERS = 65_536;
const TITLE_CHARACTERS = 240;
const CLOSING = /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)(?=[\s:*`>]*(?:(?:[\w.-]+\/[\w.-]+)?#\d|GH-\d|https?:))/gi;
const SKIPPING = /\[(?=(?:skip|no) (?:ci|actions)\]|(?:ci|actions) skip\])|skip-checks(?=:)/gi;

/** A delivery's pull request, and the message of its commit. */
export function renderPull(facts: PullFacts): { title: string; body: string; message: string } {
  const title = clip(plainLine(inert(facts.title)).replaceAll('@', '@\u2060'), TITLE_CHARACTERS);
  const body = firstThatFits(bodies(facts), { maxLength: BODY_CHARACTERS }) || shortestBody(facts);
  const { run, identity } = facts;
  const message = [
    title,
    `Made by review-swarm drive, in run ${run}.`,
    ...(identity ? [identityTrailer(identity)] : []),
  ];
  return { title, body, message: message.join('\n\n') };
}

/** Breaks the words that close an issue or skip CI. Code is not spared: a squash makes all of it a commit message. */
function inert(text: string): string {
  return plainText(text).replace(CLOSING, `$&${BREAK}`).replace(SKIPPING, `$&${BREAK}`);
}

function* bodies(facts: PullFacts): Generator<string> {
  for (const most of fewerAndFewer(BODY_CHARACTERS)) yield bodyOf(facts, Math.max(most, 1));
}

/** No text is longer than `most`. */
function bodyOf(facts: PullFacts, most: number): string {
  const { objective, scope, verifications, reviews, flags, notices } = facts;
  const start = (text: string): string => inert(clip(text, most));
  const verified = verifications.map(({ step, output }) =>
    joinBlocks(
      `The runner ran ${codeSpan(start(step))}.${output.length > most ? " This is the end of its output; the rest is in the run's log." : ''}`,
      codeBlock(inert(clipStart(output, most)), 'text'),
    ),
  );
  const reviewed = reviews.map(({ verdict, findings }) =>
    joinBlocks(backtickSpan(verdict), folded('What the review noted', findings && codeBlock(start(findings), 'text'))),
  );
  const skipped = (kind: 'verifications' | 'reviews'): string[] =>
    (facts.skipped?.[kind] ?? []).map(
      ({ step, reason }) =>
        `**${codeSpan(start(step))} was skipped, and checked nothing.** ${markdownLine(start(reason))}`,
    );
  return joinBlocks(
    marker(facts),
    markdownText(start(objective)),
    closing(facts),
    scope.length > 0 && `**Scope:** ${codeSpan(start(scope.join(', ')))}`,
    '## Verification',
    joinBlocks(...verified, ...skipped('verifications')) || 'The workflow has no `verify` step.',
    '## Swarm review',
    joinBlocks(...reviewed, ...skipped('reviews')) || 'The workflow has no `review` step.',
    titledList(
      'Flags',
      flags.map(({ step, text }) => markdownLine(start(`${step}: ${text}`))),
    ),
    '---',
    footer(facts),
    list(notices),
  );
}

function shortestBody(facts: PullFacts): string {
  return joinBlocks(marker(facts), closing(facts), footer(facts));
}

const marker = ({ identity }: PullFacts): string => (identity ? identityMarker(identity) : '');
const closing = ({ closes }: PullFacts): string => (closes ? `Closes #${closes}` : '');

function footer({ run, tree }: PullFacts): string {
  return `Opened by review-swarm drive, in run ${codeSpan(run)}, for the tree ${codeSpan(tree)}.`;
}

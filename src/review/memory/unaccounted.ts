import { addedLines, removedLines } from '../../git/change.js';
import { findQuote } from '../grounding/find-quote.js';
import type { Account } from '../lens/parse-answer.js';
import type { Earlier } from './recall.js';

/** Why a model has not accounted for an earlier blocker, or null if it has, or need not. */
export function unaccounted(earlier: Earlier, account: Account | undefined): string | null {
  const { finding, anchor, mayBeFixed, dismissal } = earlier;
  if (finding.severity !== 'blocker' || !mayBeFixed || dismissal) return null;
  if (!account) return 'it has no entry in "earlier"';
  if (account.status === 'open' || anchor === null || showsFix(earlier, account)) return null;
  return 'its quoted code is still there, so "fixed" has to quote a line that was added or removed since, and fixes it';
}

function showsFix({ since, sinceFound }: Earlier, { quote }: Account): boolean {
  if (since === null) return true;
  const edits = [...since, ...(sinceFound ?? [])]
    .flatMap((file) => [addedLines(file), removedLines(file)])
    .map((lines) => lines.map(({ text }) => text));
  return quote.split('\n').some((line) => edits.some((lines) => findQuote(lines, line).length > 0));
}

import { addedLines, removedLines } from '../../git/change.js';
import { memoise } from '../../system/memoise.js';
import { type Anchor, anchorQuote } from '../grounding/anchor-quote.js';
import { findQuote } from '../grounding/find-quote.js';
import type { Account } from '../parse-answer.js';
import type { Sources } from '../sources.js';
import { type Since, changesSince } from './changes-since.js';
import type { Dismissal, LensMemory, Remembered } from './memory.js';

/** An earlier finding, set against the change as it is now. */
export interface Earlier extends Remembered {
  /** Where its quote stands now. Null if it is gone. */
  anchor: Anchor | null;
  since: Since;
  /** False when no code has changed since, so that nothing can have fixed it. */
  mayBeFixed: boolean;
  dismissal: Dismissal | undefined;
}

export interface Recalled {
  earlier: Earlier[];
  /** Since the last round that a model finished. Null if there was none. */
  since: Since;
}

export async function recall(
  sources: Sources,
  memory: LensMemory | undefined,
  dismissals: readonly Dismissal[],
): Promise<Recalled> {
  const { change } = sources;
  const sinceRange = memoise((range: string) => {
    const [base = '', head = ''] = range.split('..');
    return changesSince(sources, { base, head });
  });
  const earlier = (memory?.findings ?? []).map(async ({ finding, seenAt }): Promise<Earlier> => {
    const [found, since] = await Promise.all([
      anchorQuote(sources, finding),
      sinceRange(`${seenAt.base}..${seenAt.head}`),
    ]);
    const anchor = found?.side === finding.side && (found.path === null) === (finding.path === null) ? found : null;
    // With the code unchanged, an edited description or a new base can still take the quoted text out of the change.
    const left =
      finding.path === null ? !anchor : seenAt.base !== change.base && !(await sources.changed(finding.path));
    const mayBeFixed = since === null || since.length > 0 || left;
    const dismissal = dismissals.find(({ id }) => id === finding.id);
    return { finding, seenAt, anchor, since, mayBeFixed, dismissal };
  });
  const round = memory?.reviewed;
  const [all, since] = await Promise.all([
    Promise.all(earlier),
    round ? sinceRange(`${round.base}..${round.head}`) : null,
  ]);
  return { earlier: all, since };
}

/** Why a model has not accounted for an earlier blocker, or null if it has, or need not. */
export function unaccounted(earlier: Earlier, account: Account | undefined): string | null {
  const { finding, anchor, mayBeFixed, dismissal } = earlier;
  if (finding.severity !== 'blocker' || !mayBeFixed || dismissal) return null;
  if (!account) return 'it has no entry in "earlier"';
  if (account.status === 'open' || anchor === null || showsFix(earlier, account)) return null;
  return 'its quoted code is still there, so "fixed" has to quote a line that was added or removed since, and fixes it';
}

function showsFix({ since }: Earlier, { quote }: Account): boolean {
  if (since === null) return true;
  const edits = since
    .flatMap((file) => [addedLines(file), removedLines(file)])
    .map((lines) => lines.map(({ text }) => text));
  return quote.split('\n').some((line) => edits.some((lines) => findQuote(lines, line).length > 0));
}

import { addedLines, removedLines } from '../../git/index.js';
import type { Finding } from '../../probes/index.js';
import { type Anchor, anchorQuote } from '../grounding/anchor-quote.js';
import { findQuote } from '../grounding/find-quote.js';
import { finishFindings } from '../lens/finish-findings.js';
import type { Account } from '../lens/parse-answer.js';
import type { Sources } from '../sources.js';
import type { Remembered } from './memory.js';
import { type Earlier, type Recalled, isTouched } from './recall.js';

interface Carried {
  /** Earlier findings that still stand, under their own ids, at their lines of today. */
  open: Finding[];
  /** Earlier findings that a later run's model has yet to account for. */
  pending: Remembered[];
}

/** `accounts` is null when no model finished this round. */
export async function carryOver(
  sources: Sources,
  earlier: readonly Earlier[],
  accounts: readonly Account[] | null,
): Promise<Carried> {
  const open = earlier.map(async (each) => {
    const account = accountFor(each, accounts ?? []);
    if (!isOpen(each, account)) return [];
    const moved = each.anchor ?? (account?.quote ? await anchorQuote(sources, { ...account, line: null }) : null);
    return [await placed(sources, each, moved)];
  });
  const pending = accounts === null ? earlier.filter(({ mayBeFixed }) => mayBeFixed) : [];
  return {
    open: (await Promise.all(open)).flat(),
    pending: pending.map(({ finding, seenAt, foundAt }) => ({ finding, seenAt, foundAt })),
  };
}

/** Each part of a long file gives an account, and only one of them may have seen the code. */
function accountFor(earlier: Earlier, accounts: readonly Account[]): Account | undefined {
  const given = accounts.filter(({ id }) => id === earlier.finding.id);
  return given.find(({ status }) => status === 'open') ?? given.find((each) => !isOpen(earlier, each)) ?? given[0];
}

/** Silence does not close a finding whose quote still stands, and neither does a claim with nothing to show for it. */
function isOpen(earlier: Earlier, account: Account | undefined): boolean {
  if (!earlier.mayBeFixed || account?.status === 'open') return true;
  return earlier.anchor !== null && (!account || unaccounted(earlier, account) !== null);
}

/** Sets this round's findings against the open ones. `withheld` are lesser findings on code that is as it was. */
export function joinRounds(
  found: readonly Finding[],
  open: readonly Finding[],
  { since }: Pick<Recalled, 'since'>,
): { fresh: Finding[]; open: Finding[]; withheld: number } {
  // Models reuse titles, so the same one on other lines that were just written is another finding.
  const isNewCode = (each: Finding, old: Finding): boolean => areApart(each, old) && isTouched(since, each);
  const same = (each: Finding, old: Finding): boolean =>
    each.id === old.id || (each.path === old.path && each.title === old.title && !isNewCode(each, old));
  const outranks = (a: Finding, b: Finding): boolean => a.severity === 'blocker' && b.severity !== 'blocker';
  const unknown = found.filter((each) => open.every((old) => !same(each, old) || outranks(each, old)));
  const fresh = unknown.filter((each) => each.severity === 'blocker' || isTouched(since, each));
  const kept = open.filter((old) => !fresh.some((each) => same(each, old)));
  return { fresh, open: kept, withheld: unknown.length - fresh.length };
}

function areApart(a: Finding, b: Finding): boolean {
  if (a.line === null || b.line === null) return false;
  return a.side !== b.side || a.line > (b.endLine ?? b.line) || b.line > (a.endLine ?? a.line);
}

async function placed(sources: Sources, { finding, since }: Earlier, anchor: Anchor | null): Promise<Finding> {
  // A suggestion was written for the file as it was.
  const suggestion = since?.every(({ path }) => path !== finding.path) ? finding.suggestion : null;
  if (anchor === null) return { ...finding, line: null, endLine: null, excerpt: null, suggestion: null };
  const draft = { ...finding, ...anchor, suggestion, quote: anchor.line === null ? finding.quote : undefined };
  const [now] = await finishFindings(sources, [draft]);
  return { ...finding, ...now, id: finding.id };
}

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

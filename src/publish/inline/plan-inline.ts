import type { DiffPlace, ReviewThread } from '../../github/index.js';
import { type Finding, severities } from '../../probes/index.js';
import { type Linking, renderInline } from '../../report/index.js';
import type { LensResult } from '../../review/index.js';
import { type InlineEntry, MOST_ENTRIES, isOpen } from './inline-format.js';
import type { PostedInline } from './own-inline.js';
import { isExactly, isSamePlace, placeFinding, placeOf } from './place-finding.js';

export interface NewInline {
  place: DiffPlace;
  entries: InlineEntry[];
}

/** What the pull request's inline comments should become. */
export interface InlinePlan {
  kept: { comment: PostedInline; entries: InlineEntry[] }[];
  created: NewInline[];
  /** Posted by jobs that ran at the same moment. What they say is in an older comment now. */
  twins: PostedInline[];
}

export interface Raised {
  lens: string;
  finding: Finding;
}

/** A comment that is there, or is about to be. */
interface InlineSlot {
  place: DiffPlace | null;
  entries: InlineEntry[];
  /** A finding that joined a resolved thread would not be seen. */
  hidden?: boolean;
  /** A reply may dismiss the comment's findings, and must not reach one that its writer never saw. */
  hasReplies?: boolean;
}

/** Blockers, then concerns. */
export function raisedBy({ lenses }: RunFindings): Raised[] {
  return lenses
    .flatMap(({ name, findings }) => findings.map((finding) => ({ lens: name, finding })))
    .filter(({ finding }) => finding.severity !== 'note')
    .sort(bySeverity);
}

function bySeverity(a: Raised, b: Raised): number {
  return severities.indexOf(a.finding.severity) - severities.indexOf(b.finding.severity);
}

/** Those that could stand beside their code, and do not yet. */
export function notShown(
  raised: readonly Raised[],
  posted: readonly PostedInline[],
  commentable: readonly DiffPlace[],
): Raised[] {
  return raised.filter(
    (each) => placeFinding(each.finding, commentable) !== null && !posted.some(({ content }) => shows(content, each)),
  );
}

/** `posted` is oldest first. `offered` are other runs' findings: they get a comment, and close none. */
export function planInline(
  found: RunFindings,
  posted: readonly PostedInline[],
  threads: ReadonlyMap<number, ReviewThread>,
  commentable: readonly DiffPlace[],
  offered: readonly Raised[],
): InlinePlan {
  const raised = raisedBy(found);
  const kept: (InlineSlot & { comment: PostedInline })[] = [];
  const twins: PostedInline[] = [];
  for (const comment of posted) {
    const entries = comment.content.entries.map((entry) => updateEntry(entry, comment, found));
    const hidden = threads.get(comment.id)?.isResolved ?? false;
    const own = raised.filter((each) => shows({ entries }, each));
    const host = kept.find((older) => canTake(older, own, comment.place));
    const movable = own.length === entries.length && !comment.hasReplies && !hidden;
    if (movable && (host || own.every((each) => kept.some((older) => shows(older, each))))) {
      if (host) take(host, own, found);
      twins.push(comment);
    } else kept.push({ comment, place: comment.place, entries, hidden, hasReplies: comment.hasReplies });
  }

  const created: NewInline[] = [];
  for (const each of [...raised, ...offered].sort(bySeverity)) {
    const place = placeFinding(each.finding, commentable);
    if (place === null || [...kept, ...created].some((comment) => shows(comment, each))) continue;
    const host = [...kept, ...created].find((comment) => canTake(comment, [each], place));
    if (host) take(host, [each], found);
    else created.push({ place, entries: [entryOf(each.finding, each.lens, place, found)] });
  }
  return { kept, created, twins };
}

function shows({ entries }: Pick<InlineSlot, 'entries'>, { lens, finding }: Raised): boolean {
  return entries.some((entry) => entry.lens === lens && entry.id === finding.id);
}

/** Two findings of one lens are two problems, even on one line. */
function canTake(host: InlineSlot, raised: readonly Raised[], place: DiffPlace | null): boolean {
  const open = host.entries.filter(isOpen);
  const added = raised.filter((each) => !shows(host, each));
  if (host.hasReplies && added.length > 0) return false;
  if (host.hidden || open.length === 0 || host.entries.length + added.length > MOST_ENTRIES) return false;
  return isSamePlace(host.place, place) && added.every(({ lens }) => open.every((entry) => entry.lens !== lens));
}

function take(host: InlineSlot, raised: readonly Raised[], found: RunFindings): void {
  const added = raised.filter((each) => !shows(host, each));
  host.entries.push(...added.map(({ lens, finding }) => entryOf(finding, lens, host.place, found)));
}

/** What this run found, and where its links lead. */
interface RunFindings extends Linking {
  lenses: readonly LensResult[];
}

/** `place` is the comment's: a suggestion replaces those lines, whatever the finding's own are. */
export function entryOf(finding: Finding, lens: string, place: DiffPlace | null, linking: Linking): InlineEntry {
  const { id, rule, severity } = finding;
  const state = stateOf(finding);
  const text = renderInline(finding, lens, linking);
  const suggestion = state === 'open' && isExactly(placeOf(finding), place) ? text.suggestion : '';
  return { lens, id, modelled: rule.endsWith('/model'), severity, state, ...text, suggestion };
}

/** What an entry says after this run. New wording alone changes nothing. */
function updateEntry(entry: InlineEntry, comment: PostedInline, found: RunFindings): InlineEntry {
  const lens = found.lenses.find(({ name }) => name === entry.lens);
  if (!lens) return entry;
  const finding = lens.findings.find(({ id }) => id === entry.id);
  if (finding) {
    const now = entryOf(finding, lens.name, comment.place, found);
    if (!isOpen(now) && lens.error !== null) return entry;
    if (now.state !== entry.state || now.severity !== entry.severity) return now;
    return entry.suggestion === '' ? entry : { ...entry, suggestion: now.suggestion };
  }
  if (!isOpen(entry) || !showsGone(lens, entry, found)) return entry;
  return { ...entry, state: comment.commit === found.change.head ? 'withdrawn' : 'fixed', suggestion: '' };
}

function stateOf({ severity, settled }: Finding): InlineEntry['state'] {
  if (settled) return settled.by === null ? 'waived' : 'dismissed';
  return severity === 'note' ? 'lowered' : 'open';
}

/** A check that did not run has shown nothing to be gone. */
function showsGone(
  { error, model, fixed, notNeeded }: LensResult,
  entry: InlineEntry,
  { change }: RunFindings,
): boolean {
  if (error !== null) return false;
  const hasNothingToReview = notNeeded === true || change.files.length === 0;
  return !entry.modelled || model !== null || hasNothingToReview || fixed.some(({ id }) => id === entry.id);
}

// One fault, one finding: knows when two findings are about the same thing, and links them.
import { type Finding, type FindingLink, severities } from '../probes/index.js';
import type { Draft } from './lens/finish-findings.js';
import type { LensResult } from './report.js';

type Described = Pick<Draft, 'title' | 'body' | 'path' | 'line' | 'endLine' | 'side'>;

/**
 * The share of the shorter text's terms that the other must have too. In real reviews, two faults in one file shared
 * 0.2 to 0.6 of their terms, and two accounts of one fault 0.3 to 0.8.
 */
const LEAST_SHARED = { onTheSameLines: 0.42, ofTitles: 0.6, nearby: 0.55, elsewhereInTheFile: 0.7 };
const NEARBY_LINES = 3;
/** With fewer terms, to share them says too little unless the lines are the same. */
const LEAST_TERMS = 12;
const COMMON = new Set(
  'the and for not but its are was has any all can that this with from when then than they which will would'.split(' '),
);

/** One line can hold two faults, and one fault can be quoted at two lines. So both the place and the words count. */
export function isSameFault(a: Described, b: Described): boolean {
  if (a.path !== b.path) return false;
  const apart = linesBetween(a, b);
  const onTheSameLines = apart <= 0;
  if (a.title === b.title && (onTheSameLines || (a.line === null && b.line === null))) return true;
  const [one, other] = [termsOf(`${a.title} ${a.body}`), termsOf(`${b.title} ${b.body}`)];
  const shared = shareOf(one, other);
  if (onTheSameLines) {
    return (
      shared >= LEAST_SHARED.onTheSameLines || shareOf(termsOf(a.title), termsOf(b.title)) >= LEAST_SHARED.ofTitles
    );
  }
  const least = apart <= NEARBY_LINES ? LEAST_SHARED.nearby : LEAST_SHARED.elsewhereInTheFile;
  // A mistake that was made twice is described twice in the same words.
  return a.title !== b.title && Math.min(one.size, other.size) >= LEAST_TERMS && shared >= least;
}

function shareOf(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  return [...a].filter((term) => b.has(term)).length / Math.max(1, Math.min(a.size, b.size));
}

/** 0 or less if they overlap. */
function linesBetween(a: Described, b: Described): number {
  if (a.line === null || b.line === null || (a.side ?? 'head') !== (b.side ?? 'head')) return Infinity;
  return Math.max(a.line - (b.endLine ?? b.line), b.line - (a.endLine ?? a.line));
}

/** Cut to five letters, so that "closes" and "closed" are one term. */
function termsOf(text: string): Set<string> {
  const words =
    text
      .slice(0, 2000)
      .toLowerCase()
      .match(/[\p{L}\p{N}]{3,}/gu) ?? [];
  return new Set(words.filter((word) => !COMMON.has(word)).map((word) => word.slice(0, 5)));
}

interface Placed {
  lens: string;
  finding: Finding;
}

/** The findings about one fault, the most severe first. */
type Fault = [Placed, ...Placed[]];

/**
 * Each lens's findings, with those that repeat another linked to it. Every lens keeps its own, and so its verdict.
 * The one that is shown in full is the most severe that is left after dismissals and waivers.
 */
export function linkRepeats(lenses: readonly LensResult[]): Finding[][] {
  const placed = lenses.map(({ name, findings }) =>
    findings.map(({ sameAs: _sameAs, alsoRaised: _alsoRaised, ...finding }): Placed => ({ lens: name, finding })),
  );
  for (const fault of groupByFault(placed.flat())) {
    settleTogether(fault.map(({ finding }) => finding));
    const [first, ...others] = fault.toSorted(inShowingOrder);
    // A repeat is not shown in full, and a reproduction of its own would be lost.
    const repeats = others.filter(({ finding }) =>
      [null, first && reproductionOf(first.finding)].includes(reproductionOf(finding)),
    );
    if (!first || repeats.length === 0) continue;
    first.finding.alsoRaised = repeats.map(linkTo);
    for (const { finding } of repeats) finding.sameAs = linkTo(first);
  }
  return placed.map((findings) => findings.map(({ finding }) => finding));
}

/** Words alone cannot tell a repeat from the same mistake in another place, so a dismissal keeps to its own lines. */
function settleTogether(findings: readonly Finding[]): void {
  const accepted = findings.filter(({ settled }) => settled);
  for (const finding of findings) {
    if (finding.settled || isProbeBlocker(finding)) continue;
    const covers = (other: Finding): boolean =>
      rankOf(other) <= rankOf(finding) &&
      (linesBetween(other, finding) <= 0 || (other.line === null && finding.line === null)) &&
      isSameFault(other, finding);
    const settled = accepted.find(covers)?.settled;
    if (!settled) continue;
    finding.settled = { ...settled, severity: finding.severity };
    finding.severity = 'note';
  }
}

function reproductionOf({ proof }: Finding): string | null {
  return proof?.status === 'reproduced' ? JSON.stringify([proof.command, proof.files, proof.patch]) : null;
}

/** Among equals, one that was reproduced comes first. Then a lowered blocker, so that the reason for lowering it is shown. */
function inShowingOrder({ finding: a }: Placed, { finding: b }: Placed): number {
  const isLowered = ({ challenge, proof, severity }: Finding): number =>
    Number(Boolean(challenge ?? proof) && severity === 'concern');
  const isProved = (finding: Finding): number => Number(reproductionOf(finding) !== null);
  return (
    severities.indexOf(a.severity) - severities.indexOf(b.severity) ||
    isProved(b) - isProved(a) ||
    isLowered(b) - isLowered(a)
  );
}

function groupByFault(all: readonly Placed[]): Fault[] {
  const byPath = new Map<string | null, Fault[]>();
  for (const each of all.toSorted((a, b) => rankOf(a.finding) - rankOf(b.finding))) {
    const faults = byPath.get(each.finding.path) ?? [];
    const known = faults.find((fault) => mayJoin(each, fault) && isSameFault(each.finding, fault[0].finding));
    if (known) known.push(each);
    else faults.push([each]);
    byPath.set(each.finding.path, faults);
  }
  return [...byPath.values()].flat();
}

/** What one model reports twice is two faults, and so is what two probes report. A probe's blocker is always shown. */
function mayJoin({ finding }: Placed, fault: Fault): boolean {
  return !isProbeBlocker(finding) && fault.every((each) => sourceOf(each.finding) !== sourceOf(finding));
}

function sourceOf({ rule }: Finding): string {
  return rule.endsWith('/model') ? rule : 'probes';
}

function isProbeBlocker(finding: Finding): boolean {
  return sourceOf(finding) === 'probes' && (finding.settled?.severity ?? finding.severity) === 'blocker';
}

/** By the severity that it was raised with. */
function rankOf(finding: Finding): number {
  return severities.indexOf(finding.settled?.severity ?? finding.severity);
}

function linkTo({ lens, finding: { id, title } }: Placed): FindingLink {
  return { lens, id, title };
}

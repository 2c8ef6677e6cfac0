import { addUsage, noUsage } from '../models/index.js';
import { type Finding, severities } from '../probes/index.js';
import type { LensResult, ReportedFile } from '../review/index.js';
import { plural, shortSha, withCommas } from '../system/index.js';
import { plainText } from './sanitise/plain-text.js';

// Wording that the formats share. Whatever holds a report's text is still untrusted.

/** `0.4s`, `12s`, `2m 05s`. */
export function duration(ms: number): string {
  if (ms < 9950) return `${(ms / 1000).toFixed(1)}s`;
  const seconds = Math.round(ms / 1000);
  return seconds < 60 ? `${seconds}s` : `${Math.floor(seconds / 60)}m ${String(seconds % 60).padStart(2, '0')}s`;
}

/** `1 blocker, 2 notes`, or empty. */
export function findingCounts(findings: readonly Finding[]): string {
  return severities
    .map((severity) => ({ severity, count: findings.filter((finding) => finding.severity === severity).length }))
    .filter(({ count }) => count > 0)
    .map(({ severity, count }) => plural(count, severity))
    .join(', ');
}

export function modelName(lens: LensResult): string {
  return lens.model ?? (lens.notNeeded ? 'not needed' : 'probes only');
}

/** `3 files, +40 −2`. */
export function changeSize(files: readonly ReportedFile[]): string {
  const total = (key: 'additions' | 'deletions'): number => files.reduce((sum, file) => sum + file[key], 0);
  return `${plural(files.length, 'file')}, +${total('additions')} −${total('deletions')}`;
}

/** The total, if every part has a price. */
export function money(parts: readonly { cost: number | null }[]): string[] {
  if (parts.some((part) => part.cost === null)) return [];
  const total = parts.reduce((sum, part) => sum + (part.cost ?? 0), 0);
  return [`$${total.toFixed(total < 0.1 ? 3 : 2)}`];
}

/** `1 new, 2 still open, 1 fixed`. Empty in a first round. Notes are not counted. */
export function roundCounts(lenses: readonly LensResult[]): string {
  const findings = lenses.flatMap((lens) => lens.findings).filter(({ severity }) => severity !== 'note');
  const count = (status: Finding['status']): number => findings.filter((finding) => finding.status === status).length;
  const counts = { new: count('new'), 'still open': count('open'), fixed: lenses.flatMap((lens) => lens.fixed).length };
  const parts = Object.entries(counts).map(([label, number]) => `${number} ${label}`);
  return Object.values(counts).some(Boolean) ? parts.join(', ') : '';
}

export function statusLabel({ status }: Finding): string {
  return status === undefined ? '' : { new: 'new', open: 'still open' }[status];
}

/** A label of our own, and untrusted text. */
interface Remark {
  label: string;
  text: string;
}

/** What has happened to a finding since it was raised: its repeats, a failure to reproduce it, its challenge, and a dismissal or waiver. */
export function remarksOn({ alsoRaised = [], proof, challenge, settled, severity }: Finding): Remark[] {
  const remarks = alsoRaised.map(({ lens, title }): Remark => ({ label: 'Also raised', text: `by ${lens}: ${title}` }));
  if (proof && proof.status !== 'reproduced') {
    const isLowered = !challenge && (settled?.severity ?? severity) !== 'blocker';
    const lowered = isLowered ? ' Lowered from a blocker, because `prove.require` is set.' : '';
    const lead = proof.command === null ? '' : 'A test was written for it. ';
    remarks.push({ label: 'Not reproduced', text: `${lead}${proof.reason ?? ''}${lowered}`.trim() });
  }
  if (challenge) {
    const { outcome, model, premise, reason } = challenge;
    const text = {
      upheld: `Upheld by ${model}. ${reason}`,
      refuted: `Refuted by ${model}, and lowered from a blocker. False premise: “${premise}” ${reason}`,
      lowered: `Lowered from a blocker by ${model}, because its harm is small or cannot be reached. ${reason}`,
      unavailable: `None could be had, so the blocker stands. ${reason}`,
    }[outcome];
    remarks.push({ label: 'Challenge', text: text.trim() });
  }
  if (settled) {
    const who =
      settled.by === null ? { label: 'Waived', by: 'in the config' } : { label: 'Dismissed', by: `by ${settled.by}` };
    remarks.push({ label: who.label, text: `${who.by}, as a ${settled.severity}: ${settled.reason}` });
  }
  return remarks;
}

/** The heading of what a challenger quoted. */
export function challengeEvidenceLabel({ challenge }: Finding): string {
  return challenge?.outcome === 'lowered' ? 'Grounds' : 'Disproof';
}

/** Each fault once, though several lenses may have raised it. */
export function distinctFindings(lenses: readonly LensResult[]): Finding[] {
  return lenses.flatMap((lens) => lens.findings).filter(({ sameAs }) => !sameAs);
}

export function raisedBy({ name }: LensResult, { alsoRaised = [] }: Finding): string[] {
  return [...new Set([name, ...alsoRaised.map(({ lens }) => lens)])];
}

/** A finding as its own lens shows it. One that repeats another keeps its title and place, and points to the other. */
export function asShown(finding: Finding): Finding {
  if (!finding.sameAs) return finding;
  const { lens, id } = finding.sameAs;
  const body = `This is the same fault as finding ${id} of the ${lens} lens, and is explained there.`;
  return {
    ...finding,
    body,
    quote: '',
    excerpt: null,
    commits: [],
    evidence: [],
    suggestion: null,
    // A blocker that was lowered always says why.
    challenge: finding.severity === 'concern' ? finding.challenge : undefined,
    proof: finding.severity === 'concern' && finding.proof?.status !== 'reproduced' ? finding.proof : undefined,
  };
}

/** Requests, tokens, money and time. */
export function cost(lenses: readonly Pick<LensResult, 'usage' | 'cost' | 'cached'>[], durationMs: number): string {
  const usage = lenses.map((lens) => lens.usage).reduce(addUsage, noUsage());
  const cached = usage.cachedTokens > 0 ? ` (${withCommas(usage.cachedTokens)} cached)` : '';
  const tokens = `${plural(usage.inputTokens, 'token')} in${cached}, ${withCommas(usage.outputTokens)} out`;
  const stored = lenses.filter((lens) => lens.cached).length;
  const parts = [
    usage.requests > 0 ? plural(usage.requests, 'model request') : 'No model requests',
    // A command or a local server may not count tokens.
    ...(usage.inputTokens + usage.outputTokens > 0 ? [tokens] : []),
    ...(usage.requests > 0 ? money(lenses) : []),
    ...(stored > 0 ? [plural(stored, 'stored result')] : []),
    duration(durationMs),
  ];
  return parts.join(' · ');
}

export function pathAndLine(path: string, line: number | null): string {
  return line === null ? path : `${path}:${line}`;
}

export function isSha(ref: string): boolean {
  return /^[\da-f]{7,64}$/.test(ref);
}

export function shortRef(ref: string): string {
  return isSha(ref) ? shortSha(ref) : ref;
}

export const NO_PATH = 'the description or a commit message';

/** A path as part of a URL that can stand in a Markdown link or a terminal hyperlink, and that spells no token. */
export function encodePath(path: string): string {
  const unsafe = plainText(path) === path ? /[^\w./-]/gu : /[^a-zA-Z\d./]/gu;
  return path.replace(unsafe, (character) =>
    Buffer.from(character).toString('hex').toUpperCase().replace(/../g, '%$&'),
  );
}

import { shortSha } from '../../system/words.js';
import type { Basis, LensResult, Report } from '../report.js';
import { lensVerdict, swarmVerdict } from '../verdict.js';

/** What the results must be about. The lenses and the basis come from git and GitHub, never from a report. */
export interface Expected {
  /** The merge base. */
  base: string;
  head: string;
  pr: number | null;
  basis: Basis;
  /** The lenses of the base's config. */
  required: readonly string[];
  /** Every lens that the base defines, on or off. */
  known: readonly string[];
}

/** Why nothing in a report counts, in words that follow its file's name; or null. */
export function checkReport({ change, basis }: Report, expected: Expected): string | null {
  const differs = <Value>(a: Value | null, b: Value | null): boolean => a !== null && b !== null && a !== b;
  if (change.head !== expected.head) {
    return `is for commit ${shortSha(change.head)}, not ${shortSha(expected.head)}. Run the lens on that commit.`;
  }
  if (change.base !== expected.base) {
    return `is against the base ${shortSha(change.base)}, not ${shortSha(expected.base)}. Run the lens against that base.`;
  }
  if (differs(change.pr, expected.pr)) return `is for #${change.pr}, not #${expected.pr}. Run the lens on that one.`;
  if (!basis?.settings) return "was made with --config, not the base's config. Run the lens without it.";
  if (basis.settings !== expected.basis.settings) {
    return "was made under other settings than the base's. Run the lens again, with the same base branch and release.";
  }
  if (differs(basis.description, expected.basis.description)) {
    return 'was made before the title or description was edited. Run the lens again.';
  }
  return null;
}

/** Why a lens's verdict cannot be believed, in words that follow its file's name; or null. */
export function checkVerdict(report: Report, { verdict, findings, error }: LensResult): string | null {
  const derived = lensVerdict(findings, error);
  if (verdict !== derived) return `says \`${verdict}\` where its findings mean \`${derived}\`. Run the lens again.`;
  const whole = swarmVerdict(report.lenses);
  if (report.verdict === whole) return null;
  return `says \`${report.verdict}\` where its lenses mean \`${whole}\`. Run the lens again.`;
}

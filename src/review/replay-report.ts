import type { Finding, Severity } from '../probes/finding.js';
import type { SwarmVerdict } from './report.js';

export interface ReplayedChange {
  /** The commit that brought the change into the branch. */
  commit: string;
  subject: string;
  verdict: SwarmVerdict;
  findings: Finding[];
  errors: string[];
}

/** What `replay --format json` prints. */
export interface ReplayReport {
  version: 1;
  tip: string;
  /** Oldest first. */
  changes: ReplayedChange[];
  /** For each rule that ran, its findings by severity, and in how many changes it fired. */
  rules: ({ rule: string; changes: number } & Record<Severity, number>)[];
  totals: { changes: number; blocked: number; errors: number; concerns: number };
  durationMs: number;
}

export function summariseReplay(
  changes: readonly ReplayedChange[],
  rules: readonly string[],
): Pick<ReplayReport, 'rules' | 'totals'> {
  const all = changes.flatMap(({ findings }) => findings);
  const count = (severity: Severity, rule?: string): number =>
    all.filter((finding) => finding.severity === severity && (rule === undefined || finding.rule === rule)).length;
  return {
    rules: rules.map((rule) => ({
      rule,
      changes: changes.filter(({ findings }) => findings.some((finding) => finding.rule === rule)).length,
      blocker: count('blocker', rule),
      concern: count('concern', rule),
      note: count('note', rule),
    })),
    totals: {
      changes: changes.length,
      blocked: changes.filter(({ verdict }) => verdict === 'failed').length,
      errors: changes.filter(({ errors }) => errors.length > 0).length,
      concerns: count('concern'),
    },
  };
}

// The library. The command line and the Action call the same two functions.
import type { DriveOptions } from './drive/index.js';
import { type ReviewOptions, review as reviewWithGateOptions } from './library/index.js';
import type { Finding, Proof, Severity } from './probes/index.js';
import type { RunProgress, RunReport, StepReport } from './report/index.js';
import type { LensResult, Progress, Report, TestSummary } from './review/index.js';

export type {
  DriveOptions,
  Finding,
  LensResult,
  Progress,
  Proof,
  Report,
  ReviewOptions,
  RunProgress,
  RunReport,
  Severity,
  StepReport,
  TestSummary,
};

/**
 * Reviews a change, and resolves to the report that `lens --format json` prints. A failed review resolves too. It rejects
 * when the review cannot start, or is cancelled.
 */
export const review: (options?: ReviewOptions) => Promise<Report> = reviewWithGateOptions;

/**
 * Runs a workflow, or goes on with a run, and resolves to the report that `drive run --format json` prints. A run that
 * fails, parks or is interrupted resolves too. It rejects when the run cannot start.
 */
export async function drive(options: DriveOptions): Promise<RunReport> {
  return (await import('./drive/index.js')).drive(options);
}

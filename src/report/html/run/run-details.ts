import type { RunStatus, StepStatus } from '../../drive/run-report.js';
import type { Tone } from '../parts.js';

export type AttemptOutcome = StepStatus | 'interrupted' | 'sent back';

/** Times count from the run's start, without its pauses. */
export interface AttemptSpan {
  step: string;
  /** One that was cut short is begun again under its own number. */
  number: number;
  startMs: number;
  endMs: number;
  outcome: AttemptOutcome;
  reason: string | null;
}

export interface LogEnd {
  text: string;
  /** What came before it. */
  bytesLeftOut: number;
}

/** What the page shows that a run's report does not hold. Secrets are already masked. */
export interface RunDetails {
  attempts: readonly AttemptSpan[];
  /** By step. */
  logs: ReadonlyMap<string, LogEnd>;
  /** Of the preparations that ran before any step. */
  preparation: LogEnd | null;
}

export const tones: Record<AttemptOutcome | RunStatus, Tone> = {
  pending: 'quiet',
  running: 'info',
  completed: 'good',
  failed: 'bad',
  skipped: 'quiet',
  parked: 'warn',
  interrupted: 'warn',
  'sent back': 'warn',
};

/** By its place in the report, since a name may hold anything. */
export function stepAnchor(index: number): string {
  return `step-${index + 1}`;
}

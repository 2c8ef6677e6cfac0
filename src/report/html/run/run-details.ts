import type { RunStatus, StepStatus } from '../../drive/run-report.js';
import type { Tone } from '../parts.js';

export type AttemptOutcome = StepStatus | 'interrupted' | 'sent back' | 'undone';

/** Times count from the run's start, without its pauses. */
export interface AttemptSpan {
  step: string;
  /** One that was cut short is begun again under its own number. */
  number: number;
  /** The index of its item, in a step with `forEach`. */
  item?: number;
  startMs: number;
  endMs: number;
  outcome: AttemptOutcome;
  reason: string | null;
  output?: string;
  /** Absent if it ran no program. `command` is given where the workflow does not spell it out. */
  ran?: { code: number | null; command?: string };
  /** What a person said to its question. */
  answer?: { by: string; text: string };
  /** Since the commit that it built on. Null if its own commit has been pruned. */
  changes?: readonly ChangedPath[] | null;
}

export interface ChangedPath {
  status: string;
  path: string;
  /** Set if it was renamed. */
  oldPath: string | null;
}

/** A step as the workflow has it. */
export interface StepDescription {
  type: string;
  isAgent: boolean;
  /** Its command, action or task. */
  written: { label: string; text: string } | null;
  verification: string | null;
  when?: string;
  forEach?: string;
}

/** Of each step, the page shows this many of the last. */
export const MOST_ATTEMPTS = 50;

export interface LogEnd {
  text: string;
  /** What came before it. */
  bytesLeftOut: number;
}

/** What the page shows that a run's report does not hold. Secrets are already masked. */
export interface RunDetails {
  attempts: readonly AttemptSpan[];
  /** By step. */
  descriptions: ReadonlyMap<string, StepDescription>;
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
  undone: 'warn',
};

/** By its place in the report, since a name may hold anything. */
export function stepAnchor(index: number): string {
  return `step-${index + 1}`;
}

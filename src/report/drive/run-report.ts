import type { Usage } from '../../models/index.js';

export type RunStatus = 'running' | 'completed' | 'failed' | 'parked' | 'interrupted';
export type StepStatus = 'pending' | 'running' | 'completed' | 'failed' | 'skipped' | 'parked';

/** A drive run, as `--format json` prints it. Secrets are already masked; other text is untrusted. */
export interface RunReport {
  version: 1;
  run: string;
  workflow: string;
  status: RunStatus;
  /** The commit that the run started from. */
  base: string;
  /** The commit that holds the work so far. */
  result: string;
  reason: string | null;
  isolation: string;
  /** ISO 8601. */
  startedAt: string;
  /** The time that it has been running, without pauses. */
  durationMs: number;
  steps: StepReport[];
  images: { tag: string; id: string }[];
  /** Signs that a deliberation was a formality. */
  flags: { step: string; text: string }[];
  /** Where a `deliver` step left the work. `branch` and `url` are null if it is only local. */
  delivery: { commit: string; ref: string; branch: string | null; url: string | null } | null;
  /** The tokens that it may use, with those that people have granted. Null if the workflow sets no budget. */
  budget: number | null;
  spent: Spent | null;
  /** What a parked run is waiting on. */
  question?: RunQuestion | null;
  cancelledBy?: string | null;
  /** Whether it has failed, and `drive retry` applies to it. */
  retryable?: boolean;
}

export interface RunQuestion {
  /** Counts from 1 in each run. */
  number: number;
  /** Null if it is the merge with the base branch that needs a person. */
  step: string | null;
  text: string;
  /** ISO 8601. Null if it stays open for ever. */
  expiresAt: string | null;
}

/** What was spent on models. It is null where no agent or model has run. */
export interface Spent {
  /** As the budget counts them: a cached token is a tenth. */
  tokens: number;
  /** In dollars, by the config's `prices`. Null without a price for each model that was used. */
  cost: number | null;
  usage: Usage;
  /** A `command:` agent ran, whose usage is not known. */
  uncounted: boolean;
}

export interface StepReport {
  name: string;
  dependsOn: string[];
  status: StepStatus;
  attempts: number;
  output: string;
  /** Why it failed, was skipped or is parked. */
  reason: string | null;
  durationMs: number;
  /** The path of its log, once it has started. */
  log: string | null;
  /** Over all its attempts. */
  spent: Spent | null;
  /** Its output as a value, if it has completed with one. */
  json?: unknown;
  /** The list of its `forEach`, once that is known. */
  items?: ItemReport[];
}

export interface ItemReport {
  item: unknown;
  status: StepStatus | 'undone';
  /** Why it was undone or skipped. */
  reason: string | null;
}

/** What a run tells its caller while it works. Preparation shows as a step. */
export type RunProgress =
  | { kind: 'notice'; text: string }
  | { kind: 'started'; step: string; attempt: number; item?: { number: number; of: number } }
  | { kind: 'output'; step: string; text: string }
  | { kind: 'ended'; step: string; status: StepStatus; durationMs: number };

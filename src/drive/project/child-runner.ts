import type { ChildRun } from '../journal/child-run.js';
import type { Journal } from '../journal/journal.js';
import type { RunInputs } from './run-store.js';

export interface ChildRequest {
  /** The same within a parent always means the same child. */
  identity: string;
  workflow: string;
  vars: Record<string, string>;
  title: string;
  /** What the parent was last told, and the question that it was an answer to. */
  answer: { question: string; answer: string } | undefined;
  /** When the step's attempt first began. */
  since: number;
  signal: AbortSignal;
}

export interface ParentRun {
  id: string;
  journal: Journal;
  inputs: RunInputs;
}

/** How the runner starts runs from within a run. It is handed in from above, because the runner cannot import itself. */
export interface ChildRunner {
  /** Starts the child, or goes on with it, until it ends or parks. A parked child's `reason` is the question to ask. */
  run(parent: ParentRun, request: ChildRequest): Promise<ChildRun>;
  /** Cancels the children that have not ended. */
  cancelAll(parent: Omit<ParentRun, 'inputs'>): Promise<void>;
}

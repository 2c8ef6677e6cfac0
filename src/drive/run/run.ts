import type { LimitFunction } from 'p-limit';
import type { Redactor } from '../../system/redact.js';
import type { RunFacts } from '../actions/action.js';
import type { Sandboxes } from '../sandbox/sandbox.js';
import type { Workflow } from '../workflow/workflow.js';
import type { Journal } from './journal.js';
import type { Project } from './open-project.js';
import type { RunInputs } from './run-store.js';
import type { StepLog } from './step-log.js';

/** A run that this process owns. */
export interface Run {
  id: string;
  project: Project;
  inputs: RunInputs;
  workflow: Workflow;
  journal: Journal;
  sandboxes: Sandboxes;
  facts: RunFacts;
  redactor: Redactor;
  /** Steps add their work to the result one at a time. */
  landing: LimitFunction;
  openLog(step: string): StepLog;
}

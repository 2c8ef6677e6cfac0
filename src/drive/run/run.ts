import type { LimitFunction } from 'p-limit';
import type { Redactor } from '../../system/redact.js';
import type { BuiltImages } from '../actions/action.js';
import type { Workflow } from '../workflow/workflow.js';
import type { RunSandboxes } from '../workspace/step-sandbox.js';
import type { Journal } from './journal.js';
import type { DriveProject } from './open-project.js';
import type { RunInputs } from './run-store.js';
import type { StepLog } from './step-log.js';

/** A run that this process owns. */
export interface ActiveRun {
  id: string;
  project: DriveProject;
  inputs: RunInputs;
  workflow: Workflow;
  journal: Journal;
  sandboxes: RunSandboxes;
  facts: BuiltImages;
  redactor: Redactor;
  /** Steps add their work to the result one at a time. */
  landing: LimitFunction;
  openLog(step: string): StepLog;
}

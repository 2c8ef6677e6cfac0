import type { LimitFunction } from 'p-limit';
import type { RunProgress } from '../../report/drive/run-report.js';
import type { Environment } from '../../system/environment.js';
import type { Redactor } from '../../system/redact.js';
import type { RunFacts } from '../actions/action.js';
import type { Sandboxes } from '../sandbox/sandbox.js';
import type { Workflow } from '../workflow/workflow.js';
import type { Journal } from './journal.js';
import type { StepLog } from './step-log.js';

/** A run that this process owns. */
export interface Run {
  id: string;
  workflow: Workflow;
  journal: Journal;
  sandboxes: Sandboxes;
  facts: RunFacts;
  env: Environment;
  startDir: string;
  redactor: Redactor;
  /** Steps add their work to the result one at a time. */
  landing: LimitFunction;
  openLog(step: string): StepLog;
  onProgress(event: RunProgress): void;
}

import type { ActionContext } from '../actions/action.js';
import type { ActiveRun } from '../run/run.js';
import type { DeliberateStep } from '../workflow/step-types/deliberate.js';
import type { StepSandbox } from '../workspace/step-sandbox.js';
import type { Transcript } from './open-transcript.js';

/** One attempt at a `deliberate` step. */
export interface Deliberation {
  run: ActiveRun;
  step: DeliberateStep;
  sandbox: StepSandbox;
  /** The commit that it builds on. */
  start: string;
  /** The step's own variables. */
  env: Record<string, string>;
  /** The task and the allowed actions, masked. */
  brief: string;
  context: ActionContext;
  transcript: Transcript;
}

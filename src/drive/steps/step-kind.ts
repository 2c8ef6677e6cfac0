import type { ActionContext, ActionOutcome } from '../actions/action.js';
import type { Run } from '../run/run.js';
import type { StepState } from '../run/state.js';
import type { Log, Sandbox } from '../sandbox/sandbox.js';
import type { Step, TemplateValues } from '../workflow/workflow.js';

/** One attempt at a step. */
export interface Attempt<Kind extends Step = Step> {
  run: Run;
  step: Kind;
  state: StepState;
  sandbox: Sandbox;
  values: TemplateValues;
  /** The step's own variables. */
  env: Record<string, string>;
  log: Log;
  signal: AbortSignal;
}

/** What a step's own work came to, before it is verified. */
export interface Performed {
  output: string;
  /** Null when a signal ended it. */
  code: number | null;
  /** Why the work itself counts as failed, or null. */
  failure: string | null;
  stop?: ActionOutcome['stop'];
}

/** The exit code with which a command asks for a person. */
export const NEEDS_A_PERSON = 75;

export function actionContext({ run, step, sandbox, log, signal }: Attempt): ActionContext {
  return {
    shell: sandbox,
    policy: run.workflow.policy,
    run: run.facts,
    env: run.env,
    network: step.network,
    log,
    signal,
  };
}

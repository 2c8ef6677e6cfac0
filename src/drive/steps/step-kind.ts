import type { Log } from '../../sandbox/shell.js';
import type { ActionContext, ActionOutcome } from '../actions/action.js';
import type { StepFacts } from '../run/entries.js';
import type { ActiveRun } from '../run/run.js';
import type { StepState } from '../run/state.js';
import type { TemplateValues, WorkflowStep } from '../workflow/workflow.js';
import type { StepSandbox } from '../workspace/step-sandbox.js';

/** How steps of one type are run. */
export interface StepKind<Kind extends WorkflowStep = WorkflowStep> {
  /** What it leaves in its workspace is not kept. */
  changesNothing?: true;
  /** Runs before any step, on every start and resume, if the step has yet to complete. A `UserError` stops the run. */
  preflight?(run: ActiveRun, step: Kind, signal: AbortSignal): Promise<void>;
  perform(attempt: StepAttempt<Kind>): Promise<AttemptResult>;
  /** Why the commit of its work is not allowed, or null. */
  guard?(attempt: StepAttempt<Kind>, work: string): Promise<string | null>;
}

/** One attempt at a step. */
export interface StepAttempt<Kind extends WorkflowStep = WorkflowStep> {
  run: ActiveRun;
  step: Kind;
  state: StepState;
  sandbox: StepSandbox;
  /** The commit that it builds on. */
  start: string;
  values: TemplateValues;
  /** The step's own variables. */
  env: Record<string, string>;
  log: Log;
  signal: AbortSignal;
}

/** What an attempt came to. The runner masks `output`, `failure` and `stop`; the rest is journalled as it is. */
export interface AttemptResult extends StepFacts {
  output: string;
  code: number | null;
  /** Why it counts as failed, or null. */
  failure: string | null;
  /** The failure is a judgement, which another attempt should not get to overturn. */
  final?: true;
  /** The failure is a person's request for changes, which uses up no round. */
  byPerson?: true;
  stop?: ActionOutcome['stop'];
}

/** The exit code with which a command asks for a person. */
export const NEEDS_A_PERSON = 75;
export const NO_QUESTION = `It exited with code ${NEEDS_A_PERSON}, and printed nothing.`;

export function succeeded(output: string): AttemptResult {
  return { output, code: 0, failure: null };
}

export function failed(failure: string): AttemptResult {
  return { output: '', code: 1, failure };
}

export function actionContext({ run, step, sandbox, log, signal }: StepAttempt): ActionContext {
  const { workflow, facts, project } = run;
  return {
    shell: sandbox,
    policy: workflow.policy,
    images: facts,
    env: project.env,
    network: step.network,
    log,
    signal,
  };
}

/** What a step may change: its own scope, else the work package's. Null is no limit. */
export function scopeOf({ journal }: ActiveRun, step: { scope: string[] | null }): string[] | null {
  return step.scope ?? journal.state.package?.scope ?? null;
}

/** As an agent is told them. */
export function describeAnswers({ answers }: StepState): string[] {
  return answers.map(({ question, by, answer }) => `A person was asked:\n${question}\n\n${by} answered:\n${answer}`);
}

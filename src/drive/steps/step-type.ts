import type { Clone, Repository } from '../../git/index.js';
import type { CommandOrAction, Log } from '../../sandbox/index.js';
import type { Environment, Redactor } from '../../system/index.js';
import type { ActionContext, ActionOutcome, BuiltImages } from '../actions/action.js';
import { actionTraits } from '../actions/all-actions.js';
import type { Meter } from '../agents/meter.js';
import { type DiffGuard, guardDiff } from '../guard/diff-guard.js';
import type { StepFacts } from '../journal/entries.js';
import { currentItemKey } from '../journal/items.js';
import { type RunState, type StepState, notesOf } from '../journal/state.js';
import type { RunMemory } from '../memory/run-memory.js';
import type { Keys } from '../schema/keys.js';
import type { DeclaredAgent, Uses } from '../schema/uses.js';
import type { CommonStep, StepTraits, Workflow } from '../schema/workflow.js';
import type { YamlNode } from '../schema/yaml-node.js';
import type { TemplateValues } from '../templates/find-templates.js';
import type { RunSandboxes, StepSandbox } from '../workspace/step-sandbox.js';

/** One type of step: its keys, its traits, and how it runs. Each is one module here, and one line in `all-steps.ts`. */
export interface StepType<Step extends CommonStep = CommonStep> {
  description: string;
  /** Besides those that every step has. */
  keys: Keys;
  /** Reads those keys, and adds to `uses` what must be checked. Null only after a problem was reported. */
  read(at: YamlNode, common: CommonStep, file: { agents: ReadonlyMap<string, DeclaredAgent>; uses: Uses }): Step | null;
  /** Those that differ from `DEFAULT_TRAITS`. */
  traits(step: Step): Partial<StepTraits>;
  /** Runs before any step, on every start and resume, if the step has yet to complete. A `UserError` stops the run. */
  preflight?(step: Step, context: StepContext, signal: AbortSignal): Promise<void>;
  perform(attempt: StepAttempt<Step>): Promise<AttemptResult>;
  /** Why `work`, the commit of what the attempt did, is not allowed, or null. */
  guard?(attempt: StepAttempt<Step>, work: string): Promise<string | null>;
}

/** What a step may know of its run. It cannot write to the journal or open a sandbox: it returns a result instead. */
export interface StepContext {
  runId: string;
  /** The run's folder, for a step that keeps a file of its own across resumes. */
  runDir: string;
  workflow: Workflow;
  /** What the journal adds up to at this moment. */
  readonly state: RunState;
  /** The user's repository. */
  clone: Clone;
  /** Reads its commits, the run's own included. */
  repo: Repository;
  commits: Pick<RunSandboxes, 'keep' | 'squash'>;
  guard: DiffGuard;
  images: BuiltImages;
  /** For what an action must not do twice. */
  note(step: string, key: string, value: string): Promise<void>;
  memory: RunMemory;
  redactor: Redactor;
  /** The runner's own variables. None of them enters a sandbox unless the workflow names it. */
  env: Environment;
  /** What the paths in `--model` are relative to. */
  startDir: string;
  /** False for `--no-deliver`. */
  mayPush: boolean;
  /** Where a review is planned, and whether one with no model is an error. */
  review: { cwd: string; requireModel: boolean };
  notify: (text: string) => void;
}

/** One attempt at a step. */
export interface StepAttempt<Step extends CommonStep = CommonStep> {
  context: StepContext;
  step: Step;
  /** What has happened to this step so far. */
  state: StepState;
  sandbox: StepSandbox;
  /** The commit that it builds on. */
  start: string;
  values: TemplateValues;
  /** The step's own variables. */
  env: Record<string, string>;
  /** Every call of a model goes through it. */
  meter: Meter;
  log: Log;
  signal: AbortSignal;
}

/** What an attempt came to. The runner masks `output`, `json`, `failure` and `stop`; the rest is journalled as it is. */
export interface AttemptResult extends StepFacts {
  output: string;
  code: number | null;
  /** For the run's page, if a program ran: its exit code, and its command unless the workflow spells that out. */
  ran?: { code: number | null; command?: string };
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

/** For a step that runs nothing in its sandbox: it is prepared only if it asks to be. */
export function withoutPreparations(at: YamlNode, common: CommonStep): CommonStep {
  return at.get('prepare').present || common.verification?.type === 'custom' ? common : { ...common, prepare: [] };
}

/** An action that works outside the sandbox needs nothing prepared in it. */
export function preparedFor(work: CommandOrAction, at: YamlNode, common: CommonStep): CommonStep {
  return 'action' in work && actionTraits(work.action.type).outside ? withoutPreparations(at, common) : common;
}

export function actionContext({ context, step, state, sandbox, log, signal }: StepAttempt): ActionContext {
  const { workflow, images, env, runId, clone } = context;
  const note = (key: string, value: string): Promise<void> => context.note(step.name, key, value);
  const calling = { runId, name: step.name, clone, earlier: notesOf(state), note };
  return { step: calling, shell: sandbox, policy: workflow.policy, images, env, network: step.network, log, signal };
}

type ScopedStep = CommonStep & { scope: string[] | null };

/** What a step may change: its own scope, else the work package's. Null is no limit. */
export function scopeOf({ context, step }: StepAttempt<ScopedStep>): string[] | null {
  return step.scope ?? context.state.package?.scope ?? null;
}

/** The `guard` of a step whose changes a model chooses. */
export function guardScope(attempt: StepAttempt<ScopedStep>, work: string): Promise<string | null> {
  return guardDiff(attempt.context.guard, attempt.start, work, scopeOf(attempt));
}

/** The questions that this step has asked, about this item if it has any, and their answers, in words for an agent. */
export function describeAnswers(state: StepState): string[] {
  const key = currentItemKey(state);
  const earlierAnswers = state.earlierAnswers.filter(({ item }) => item === key);
  const describe = ({ question, by, answer }: StepState['answers'][number]): string =>
    `A person was asked:\n${question}\n\n${by} answered:\n${answer}`;
  const earlier = 'This is from an earlier round. What it decides still holds, but it approves no work done since.';
  return [...earlierAnswers.map((each) => `${earlier} ${describe(each)}`), ...state.answers.map(describe)];
}

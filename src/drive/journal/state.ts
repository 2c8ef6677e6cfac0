import type { RunStatus, StepStatus } from '../../report/index.js';
import type { BuiltImage } from '../actions/action.js';
import { ancestorsOf } from '../schema/dependencies.js';
import type { MemoryState } from './memory-entries.js';
import type { ChildRun } from './child-run.js';
import type { DatedEntry, StepFacts, WorkPackage } from './entries.js';
import { NO_SPENDING, type Spending } from './spending.js';

export interface Answer {
  question: string;
  by: string;
  answer: string;
  /** The `currentItemKey` of the item that it is about. */
  item?: string;
}

/** An item of a `forEach` that needs no more work. */
export interface EndedItem {
  status: 'completed' | 'undone' | 'skipped' | 'failed';
  output: string;
  json: unknown;
  reason: string | null;
  verdict: string | null;
  answers: Answer[];
}

/** How far a step has got with its `forEach`. The item at work is the first that has not ended. */
export interface Loop {
  items: readonly unknown[];
  ended: readonly EndedItem[];
  /** The commit that the first item built on. */
  start: string;
  /** By item: the answers that still hold when the items run again on a new base. */
  standing: readonly Answer[][];
  /** By item: those that a retry does not run again, although they come after one that it does. */
  kept?: readonly (EndedItem | null)[];
}

export interface StepState extends Pick<StepFacts, 'thawed' | 'summary'> {
  name: string;
  dependsOn: string[];
  always?: boolean;
  status: StepStatus;
  /** It is skipped by its own `when`, and not for another step's failure. */
  bypassed: boolean;
  /** Null until its list is fixed. With a loop, `failures`, `answers`, `start` and `work` are those of the item at work. */
  loop: Loop | null;
  /** How many attempts have begun. One that a kill cut short starts again under the same number. */
  attempts: number;
  /** The attempts that count against its limit. */
  failures: number;
  /** Whether the last attempt was begun and has no outcome. */
  open: boolean;
  /** When that attempt first began. */
  openedAt: number;
  output: string;
  /** Its output as a value, once it has completed. */
  json?: unknown;
  /** Why the last attempt failed, or why the step is skipped or parked. */
  reason: string | null;
  /** The commit that the last finished attempt built on, and the commit of its work. */
  start: string | null;
  work: string | null;
  /** How long its question stays open, where that is not the run's own limit. */
  answerWithinMs?: number;
  /** Those given in this round, about the work as it now is. */
  answers: Answer[];
  /** Those of earlier rounds. An agent is told of them, but they approve nothing. */
  earlierAnswers: Answer[];
  /** Whether the last of `answers` has yet to be acted on. */
  answered: boolean;
  /** Set when it is parked because the rounds are used up: the step that an answer sends the work back to. */
  backTo: string | null;
  /** How often work was sent back to it, not counting a person's requests. `feedback` is the latest reason. */
  rounds: number;
  feedback: string | null;
  /** What people have asked of it. */
  requests: readonly string[];
  /** The verdict line of a review that passed. */
  verdict: string | null;
  /** The step that completed last has the highest. */
  completionOrder: number;
  /** What its actions have noted, and in which attempt. */
  notes?: { attempt: number; values: Record<string, string> };
  /** Set if the budget stopped its last attempt: what that attempt began with. */
  overBudget?: { reason: string | null; answered: boolean };
  durationMs: number;
}

/** Work that goes back to a step as soon as nothing is running. */
interface Rejection {
  backTo: string;
  feedback: string;
  /** A person's own words, where `feedback` holds more than those. */
  request?: string;
  /** Whether it uses up one of the step's rounds. */
  counts: boolean;
}

/** What a run knows of its stops for a person. */
export interface Pauses {
  /** Also the number of the latest question. */
  parks: number;
  /** When it last parked. */
  parkedAt: number;
  /** The GitHub issue that announces the run. `park` and `slackPark` are the last parks that were announced. */
  issue: { number: number; park: number; closed: boolean } | null;
  slackPark: number;
  /** The run was answered, and has yet to check whether its base branch has moved. */
  woken: boolean;
  /** The question, while it is parked because its work does not merge with that branch. */
  conflict: string | null;
  /** A person has chosen to stay on the old base. */
  keepsBase?: boolean;
}

export interface RunState {
  workflow: string;
  base: string;
  /** The branch that the run started from. Null for a detached HEAD. */
  branch: string | null;
  isolation: string;
  status: RunStatus;
  reason: string | null;
  /** Whether its last stop was for a fault, and not for a person or a signal. */
  byFault?: boolean;
  result: string;
  steps: ReadonlyMap<string, StepState>;
  /** The run whose step started this one. */
  parent?: string;
  children: readonly ChildRun[];
  images: readonly BuiltImage[];
  spending: Spending;
  /** Whether the journal has the budget, and what each step does. */
  isDescribed: boolean;
  rejections: readonly Rejection[];
  package: WorkPackage | null;
  baseline: NonNullable<StepFacts['baseline']> | null;
  /** The step that last recorded it. */
  baselineStep?: string;
  frozen: readonly NonNullable<StepFacts['frozen']>[];
  /** The issue that its task comes from. The run speaks there, and never opens or closes it. */
  taskIssue?: number;
  /** Every path that a completed step has changed, in any round. */
  touched: readonly string[];
  flags: readonly { step: string; text: string }[];
  delivery: StepFacts['delivery'] | null;
  pauses: Pauses;
  /** Only if its workflow uses the repository's memory. */
  memory?: MemoryState;
  /** A step has asked to end the run. With no `step`, the runner has, and only `always` steps are left to run. */
  stop: { status: 'completed' | 'failed'; reason: string; step: string | null } | null;
  /** How long a question stays open. Null is for ever. */
  answerWithinMs: number | null;
  cancelledBy: string | null;
  /** How often it has been taken up after a failure, and its `durationMs` at the last of those times. */
  retries: { count: number; durationMs: number };
  startedAt: number;
  /** The time of the last entry. */
  at: number;
  /** The time that it has run, without the pauses between a stop and a resume. */
  durationMs: number;
}

const NO_PAUSES: Pauses = { parks: 0, parkedAt: 0, issue: null, slackPark: 0, woken: false, conflict: null };

const UNTOUCHED = { attempts: 0, failures: 0, open: false, output: '', reason: null, start: null, work: null };
const FIRST_ROUND = { answered: false, backTo: null, rounds: 0, feedback: null, requests: [], verdict: null };

export function initialState(started: DatedEntry & { type: 'started' }): RunState {
  const { workflow, base, branch = null, isolation, steps, at } = started;
  const states = steps.map((step): StepState => ({
    ...step,
    ...UNTOUCHED,
    ...FIRST_ROUND,
    status: 'pending',
    bypassed: false,
    loop: null,
    openedAt: at,
    answers: [],
    earlierAnswers: [],
    completionOrder: 0,
    durationMs: 0,
  }));
  const clock = { startedAt: at, at, durationMs: 0 };
  const outcome = { status: 'running', reason: null, result: base, stop: null } as const;
  return {
    workflow,
    base,
    branch,
    isolation,
    ...outcome,
    ...clock,
    parent: started.parent,
    children: [],
    images: [],
    spending: NO_SPENDING,
    isDescribed: false,
    rejections: [],
    package: null,
    baseline: null,
    frozen: [],
    touched: [],
    flags: [],
    delivery: null,
    pauses: NO_PAUSES,
    answerWithinMs: started.answerWithinMs ?? null,
    cancelledBy: null,
    retries: { count: 0, durationMs: 0 },
    steps: new Map(states.map((step) => [step.name, step])),
  };
}

/** With no runner, no step is running. */
export function withoutRunningSteps(state: RunState): RunState {
  return mapSteps(state, ({ status }) => (status === 'running' ? { status: 'pending' } : null));
}

/** What the actions of its latest attempt have noted. */
export function notesOf({ notes, attempts }: StepState): Record<string, string> {
  return notes?.attempt === attempts ? notes.values : {};
}

export function mapSteps(state: RunState, change: (step: StepState) => Partial<StepState> | null): RunState {
  const steps = [...state.steps].map(([name, step]): [string, StepState] => {
    const changes = change(step);
    return [name, changes ? { ...step, ...changes } : step];
  });
  return { ...state, steps: new Map(steps) };
}

/** Whether the steps that depend on it may go on. */
export function isDone({ status, bypassed }: StepState): boolean {
  return status === 'completed' || (status === 'skipped' && bypassed);
}

/** Whether it is an `always` step that runs, or ran, although a step before it did not get done. */
export function followsFailure(step: StepState, { steps }: Pick<RunState, 'steps'>): boolean {
  if (!step.always) return false;
  const before = ancestorsOf(step, [...steps.values()]);
  return [...steps.values()].some((other) => before.includes(other.name) && !isDone(other));
}

/** Every commit that a run needs in order to go on. */
export function commitsOf({ base, result, steps }: RunState): string[] {
  const ofSteps = [...steps.values()].flatMap(({ start, work, loop }) => [
    start ?? base,
    work ?? base,
    loop?.start ?? base,
  ]);
  return [...new Set([result, base, ...ofSteps])];
}

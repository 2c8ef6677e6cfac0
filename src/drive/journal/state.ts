import type { RunStatus, StepStatus } from '../../report/index.js';
import type { BuiltImage } from '../actions/action.js';
import { ancestorsOf } from '../schema/dependencies.js';
import { grantBudget } from './budget-pause.js';
import { type ChildRun, withChild } from './child-run.js';
import { type DatedEntry, type PauseEntry, type StepFacts, type WorkPackage, isPauseEntry } from './entries.js';
import { NO_SPENDING, type Spending, addSpent } from './spending.js';

interface Answer {
  question: string;
  by: string;
  answer: string;
}

export interface StepState {
  name: string;
  dependsOn: string[];
  status: StepStatus;
  /** How many attempts have begun. One that a kill cut short starts again under the same number. */
  attempts: number;
  /** The attempts that count against its limit. */
  failures: number;
  /** Whether the last attempt was begun and has no outcome. */
  open: boolean;
  output: string;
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
interface Pauses {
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
  /** Every path that a completed step has changed, in any round. */
  touched: readonly string[];
  flags: readonly { step: string; text: string }[];
  delivery: StepFacts['delivery'] | null;
  pauses: Pauses;
  /** A step has asked to end the run. */
  stop: { status: 'completed' | 'failed'; reason: string; step: string } | null;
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

/** The time before one of these was spent waiting, and not working. */
const AFTER_A_STOP = new Set(['resumed', 'answered', 'cancelled', 'expired', 'retried']);

export function applyEntry(before: RunState, entry: DatedEntry): RunState {
  if (isPauseEntry(entry)) return applyPause(before, entry);
  const elapsed = AFTER_A_STOP.has(entry.type) ? 0 : Math.max(0, entry.at - before.at);
  const timed = mapSteps(before, (step) =>
    step.status === 'running' ? { durationMs: step.durationMs + elapsed } : null,
  );
  const state = { ...timed, at: entry.at, durationMs: before.durationMs + elapsed };
  switch (entry.type) {
    case 'started':
      throw new Error('A run starts only once.');
    case 'resumed': {
      const pauses = { ...state.pauses, woken: false };
      return { ...withoutRunningSteps(state), status: 'running', reason: null, isolation: entry.isolation, pauses };
    }
    case 'ended': {
      if (entry.status === 'failed') return failedRun(state, entry.reason);
      const { pauses: was } = state;
      const pauses = entry.status === 'parked' ? { ...was, parks: was.parks + 1, parkedAt: entry.at } : was;
      return {
        ...withoutRunningSteps(state),
        status: entry.status,
        reason: entry.reason,
        byFault: entry.byFault,
        pauses,
      };
    }
    case 'cancelled': {
      const said = `The run was cancelled by ${entry.by}${entry.reason === null ? '.' : `: ${entry.reason}`}`;
      const reason = state.status === 'failed' ? `${said}\nIt had failed before that. ${state.reason}` : said;
      return { ...failedRun(skipTheRest(state, 'The run was cancelled.'), reason), cancelledBy: entry.by };
    }
    case 'expired': {
      const reason = `Question ${state.pauses.parks} expired: nobody answered it in time (\`answerWithinMs\`).`;
      return failedRun(skipTheRest(state, 'The run ended before it.'), reason);
    }
    case 'retried':
      return retried(state, entry);
    case 'taken-over':
      return { ...state, startedAt: entry.startedAt };
    case 'rewound':
      return rewind(state);
    case 'described': {
      const budget = entry.budget === null ? null : { written: entry.budget, limit: entry.budget };
      return { ...state, isDescribed: true, spending: { ...state.spending, budget } };
    }
    case 'child-run':
      return { ...state, children: withChild(state.children, entry.child) };
    case 'image-built':
      return { ...state, images: [...state.images, { tag: entry.tag, id: entry.id }] };
    default: {
      if (!state.steps.has(entry.step)) throw new Error(`It has no step "${entry.step}".`);
      const next = mapSteps(state, (step) => (step.name === entry.step ? applyToStep(step, entry) : null));
      const granted =
        entry.type === 'answered' && state.steps.get(entry.step)?.overBudget && grantBudget(state, entry.answer);
      return {
        ...(entry.type === 'step-completed' ? afterCompletion(next, entry) : next),
        ...applyToRun(state, entry),
        ...granted,
      };
    }
  }
}

function applyToRun(state: RunState, entry: Extract<DatedEntry, { step: string }>): Partial<RunState> {
  const flags = [
    ...state.flags,
    ...(('flags' in entry && entry.flags) || []).map((text) => ({ step: entry.step, text })),
  ];
  if (entry.type === 'spent') return { spending: addSpent(state.spending, entry) };
  if (entry.type === 'step-rejected') return { flags, rejections: [...state.rejections, entry] };
  if (entry.type === 'answered') {
    const { backTo = null, reason = '' } = state.steps.get(entry.step) ?? {};
    const request = `${entry.by} answered:\n${entry.answer}`;
    const feedback = `${reason}\n\n${request}`;
    const rejections =
      backTo === null ? state.rejections : [...state.rejections, { backTo, feedback, request, counts: false }];
    return { status: 'interrupted', reason: null, rejections, pauses: { ...state.pauses, woken: true } };
  }
  if (entry.type !== 'step-completed') return { flags };
  return {
    flags,
    result: entry.result,
    stop: state.stop ?? (entry.stop ? { ...entry.stop, step: entry.step } : null),
    package: entry.package ?? state.package,
    baseline: entry.baseline ?? state.baseline,
    touched: [...new Set([...state.touched, ...(entry.touched ?? [])])],
    delivery: entry.delivery ?? state.delivery,
  };
}

/** Notes the step's place in the order. If it changed files, what later steps were told is about other work. */
function afterCompletion(
  state: RunState,
  { step: name, start, work }: DatedEntry & { type: 'step-completed' },
): RunState {
  const all = [...state.steps.values()];
  const completionOrder = 1 + Math.max(...all.map((step) => step.completionOrder));
  return mapSteps(state, (step) => {
    if (step.name === name) return { completionOrder };
    const holdsAnswer = step.answers.length > 0 && step.status !== 'running';
    if (!holdsAnswer || start === work || !ancestorsOf(step, all).includes(name)) return null;
    return { ...afresh(step), status: 'pending' };
  });
}

/** What failed attempts left is dropped. The guard may have refused it, and a failed run's commits may be pushed. */
function failedRun(state: RunState, reason: string | null): RunState {
  const dropped = mapSteps(withoutRunningSteps(state), ({ status, start }) =>
    status === 'completed' || status === 'parked' ? null : { work: start },
  );
  return { ...dropped, status: 'failed', reason, pauses: { ...state.pauses, woken: false, conflict: null } };
}

/** A parked step stays parked, so that a retry asks its question again. */
function skipTheRest(state: RunState, reason: string): RunState {
  return mapSteps(state, ({ status }) =>
    status === 'pending' || status === 'running' ? { status: 'skipped', reason, open: false } : null,
  );
}

/** With no runner, no step is running. */
export function withoutRunningSteps(state: RunState): RunState {
  return mapSteps(state, ({ status }) => (status === 'running' ? { status: 'pending' } : null));
}

function applyToStep(step: StepState, entry: Extract<DatedEntry, { step: string }>): Partial<StepState> {
  if (['completed', 'failed', 'skipped'].includes(step.status)) throw new Error(`"${step.name}" has ended already.`);
  const outcome = 'output' in entry ? { output: entry.output, open: false, answered: false } : {};
  const work = 'work' in entry ? { start: entry.start, work: entry.work } : {};
  switch (entry.type) {
    case 'attempt-started':
      return { status: 'running', attempts: step.attempts + (step.open ? 0 : 1), open: true, overBudget: undefined };
    case 'spent':
      return {};
    case 'attempted':
      return { overBudget: entry.overBudget && { reason: step.reason, answered: step.answered } };
    case 'attempt-failed':
      return { ...outcome, ...work, failures: step.failures + 1, reason: entry.reason };
    case 'step-completed':
      return { ...outcome, ...work, status: 'completed', reason: null, verdict: entry.verdict ?? null };
    case 'step-rejected':
      return { ...outcome, status: 'pending', reason: null };
    case 'step-parked':
      return { ...outcome, ...work, status: 'parked', reason: entry.reason, backTo: entry.backTo ?? null };
    case 'step-failed':
      return { ...outcome, status: 'failed', reason: entry.reason };
    case 'step-skipped':
      return { status: 'skipped', reason: entry.reason };
    case 'answered': {
      const answers = [...step.answers, { question: step.reason ?? '', by: entry.by, answer: entry.answer }];
      return { status: 'pending', reason: null, answers, answered: true, backTo: null };
    }
  }
}

function mapSteps(state: RunState, change: (step: StepState) => Partial<StepState> | null): RunState {
  const steps = [...state.steps].map(([name, step]): [string, StepState] => {
    const changes = change(step);
    return [name, changes ? { ...step, ...changes } : step];
  });
  return { ...state, steps: new Map(steps) };
}

const AFRESH = { failures: 0, open: false, reason: null, answered: false, backTo: null, verdict: null };

/** For a step that starts over. If it needs a person, it has to ask again. */
function afresh({ answers, earlierAnswers }: StepState): Partial<StepState> {
  return { ...AFRESH, answers: [], earlierAnswers: [...earlierAnswers, ...answers] };
}

const stillHolds = (request: string): string => `This still holds, from an earlier round. ${request}`;

/** Every step that did not get to its end starts over, and so does one that stopped the run. */
function retried(state: RunState, { redone, result, dropsPackage }: DatedEntry & { type: 'retried' }): RunState {
  const reset = mapSteps(state, (step) => {
    const again = { ...afresh(step), status: 'pending' } as const;
    if (redone.includes(step.name)) {
      const feedback = step.requests.map(stillHolds).join('\n\n') || null;
      return { ...again, output: '', start: null, work: null, rounds: 0, feedback };
    }
    const stands = step.status === 'parked' || (step.status === 'completed' && step.name !== state.stop?.step);
    return stands ? null : again;
  });
  const { issue } = state.pauses;
  return {
    ...reset,
    status: 'interrupted',
    reason: null,
    stop: null,
    cancelledBy: null,
    result,
    package: dropsPackage ? null : state.package,
    rejections: state.rejections.filter(({ backTo }) => !redone.includes(backTo)),
    retries: { count: state.retries.count + 1, durationMs: state.durationMs },
    // The issue has yet to be told how the run ends this time.
    pauses: { ...state.pauses, woken: true, issue: issue && { ...issue, closed: false } },
  };
}

/**
 * Sends rejected work back. The step that gets it goes on from all the work so far, and every step that depends on it
 * has to run again.
 */
function rewind(state: RunState): RunState {
  const all = [...state.steps.values()];
  const steps = all.map((step): [string, StepState] => {
    const own = state.rejections.filter(({ backTo }) => backTo === step.name);
    const isLater = ancestorsOf(step, all).some((name) => state.rejections.some(({ backTo }) => backTo === name));
    if (own.length === 0 && !isLater) return [step.name, step];
    const start = isLater ? null : state.result;
    // An agent starts each round with no memory, and what a person asked for still holds after a later failure.
    const earlier = own.length > 0 ? step.requests.map(stillHolds) : [];
    const feedback = [...own.map((each) => each.feedback), ...earlier].join('\n\n') || null;
    const requests = [...step.requests, ...own.flatMap((each) => (each.counts ? [] : (each.request ?? each.feedback)))];
    const rounds = step.rounds + Number(own.some(({ counts }) => counts));
    return [step.name, { ...step, ...afresh(step), status: 'pending', start, work: start, feedback, requests, rounds }];
  });
  return { ...state, steps: new Map(steps), rejections: [] };
}

function applyPause(state: RunState, entry: PauseEntry & { at: number }): RunState {
  const paused = (changes: Partial<Pauses>): RunState => ({ ...state, pauses: { ...state.pauses, ...changes } });
  const { issue, parks } = state.pauses;
  switch (entry.type) {
    case 'issue-posted':
      return paused({ issue: { number: entry.issue, park: entry.park, closed: false } });
    case 'issue-closed':
      return paused({ issue: issue && { ...issue, closed: true } });
    case 'slack-posted':
      return paused({ slackPark: entry.park });
    case 'base-conflicted':
      return {
        ...paused({ parks: parks + 1, parkedAt: entry.at, conflict: entry.question }),
        status: 'parked',
        reason: entry.question,
      };
    case 'conflict-answered': {
      const woken = !/^keep[.!]?$/i.test(entry.answer.trim());
      return { ...paused({ conflict: null, woken, keepsBase: !woken }), status: 'interrupted', reason: null };
    }
    case 'base-merged':
      return merged(state, entry);
  }
}

function merged(state: RunState, { base, commits, again }: PauseEntry & { type: 'base-merged' }): RunState {
  const moved = (commit: string): string => {
    const merge = commits[commit];
    if (merge === undefined) throw new Error(`The commit ${commit} was not merged.`);
    return merge;
  };
  const steps = [...state.steps].map(([name, step]): [string, StepState] => {
    const onBase = { ...step, start: step.start && moved(step.start), work: step.work && moved(step.work) };
    if (!again.includes(name)) return [name, onBase];
    // A step that runs again keeps this round's answer: the work is the same, on a new base.
    return [name, { ...onBase, status: 'pending', failures: 0, verdict: null, answered: step.answers.length > 0 }];
  });
  return { ...state, base, result: moved(state.result), steps: new Map(steps) };
}

/** Every commit that a run needs in order to go on. */
export function commitsOf({ base, result, steps }: RunState): string[] {
  const ofSteps = [...steps.values()].flatMap(({ start, work }) => [start ?? base, work ?? base]);
  return [...new Set([result, base, ...ofSteps])];
}

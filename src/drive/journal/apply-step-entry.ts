import { ancestorsOf } from '../schema/dependencies.js';
import { grantBudget } from './budget-pause.js';
import type { DatedEntry } from './entries.js';
import { answersOf, currentItemKey, endItem, itemResults } from './items.js';
import { addSpent } from './spending.js';
import { afresh } from './start-over.js';
import { type RunState, type StepState, mapSteps, notesOf } from './state.js';

type StepEntry = Extract<DatedEntry, { step: string }>;

export function applyStepEntry(state: RunState, entry: StepEntry): RunState {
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

function applyToStep(step: StepState, entry: StepEntry): Partial<StepState> {
  if (['completed', 'failed', 'skipped'].includes(step.status)) throw new Error(`"${step.name}" has ended already.`);
  const outcome = 'output' in entry ? { output: entry.output, open: false, answered: false } : {};
  const work = 'work' in entry ? { start: entry.start, work: entry.work } : {};
  switch (entry.type) {
    case 'attempt-started': {
      const begun = step.open ? {} : { attempts: step.attempts + 1, openedAt: entry.at };
      return { ...begun, status: 'running', open: true, overBudget: undefined };
    }
    case 'items-listed':
      return { loop: { items: entry.items, ended: [], start: entry.start, standing: [] } };
    case 'item-ended':
      return endItem(step, entry);
    case 'step-bypassed':
      return { ...work, status: 'skipped', bypassed: true, open: false, output: '', reason: entry.reason };
    case 'spent':
      return {};
    case 'action-noted':
      return { notes: { attempt: step.attempts, values: { ...notesOf(step), [entry.key]: entry.value } } };
    case 'attempted':
      return { overBudget: entry.overBudget && { reason: step.reason, answered: step.answered } };
    case 'attempt-failed':
      return { ...outcome, ...work, failures: step.failures + 1, reason: entry.reason };
    case 'step-completed': {
      const json = step.loop ? itemResults(step.loop) : entry.json;
      return { ...outcome, ...work, status: 'completed', reason: null, verdict: entry.verdict ?? null, json };
    }
    case 'step-rejected':
      return { ...outcome, status: 'pending', reason: null };
    case 'step-parked':
      return { ...outcome, ...work, status: 'parked', reason: entry.reason, backTo: entry.backTo ?? null };
    case 'step-failed':
      return { ...outcome, status: 'failed', reason: entry.reason };
    case 'step-skipped':
      return { status: 'skipped', bypassed: false, reason: entry.reason };
    case 'answered': {
      const { by, answer } = entry;
      const answers = [...step.answers, { question: step.reason ?? '', by, answer, item: currentItemKey(step) }];
      return { status: 'pending', reason: null, answers, answered: true, backTo: null };
    }
  }
}

function applyToRun(state: RunState, entry: StepEntry): Partial<RunState> {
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
  if (entry.type !== 'step-completed' && entry.type !== 'item-ended') return { flags };
  return {
    flags,
    result: entry.result ?? state.result,
    stop: state.stop ?? (entry.stop ? { ...entry.stop, step: entry.step } : null),
    package: entry.package ?? state.package,
    ...(entry.baseline && { baseline: entry.baseline, baselineStep: entry.step }),
    frozen: entry.frozen ? [...state.frozen, entry.frozen] : state.frozen,
    ...(entry.taskIssue && {
      taskIssue: entry.taskIssue,
      pauses: { ...state.pauses, issue: { number: entry.taskIssue, park: 0, closed: false } },
    }),
    touched: [...new Set([...state.touched, ...(entry.touched ?? [])])],
    delivery: entry.delivery ?? state.delivery,
  };
}

/** Notes the step's place in the order. If it changed files, what later steps were told is about other work. */
function afterCompletion(
  state: RunState,
  { step: name, start, work, thawed, summary }: DatedEntry & { type: 'step-completed' },
): RunState {
  const all = [...state.steps.values()];
  const completionOrder = 1 + Math.max(...all.map((step) => step.completionOrder));
  return mapSteps(state, (step) => {
    if (step.name === name) return { completionOrder, thawed, summary };
    const holdsAnswer = answersOf(step).length > 0 && step.status !== 'running';
    if (!holdsAnswer || start === work || !ancestorsOf(step, all).includes(name)) return null;
    return { ...afresh(step), status: 'pending' };
  });
}

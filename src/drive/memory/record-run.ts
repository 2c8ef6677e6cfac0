// What the memory keeps of a run. An agent's words reach a later planner only through a note that a person accepted,
// so they are taken out of the runner's own records.
import { clip, clipStart } from '../../system/index.js';
import type { JournalEntry } from '../journal/entries.js';
import type { RunState } from '../journal/state.js';
import { type Draft, NOTE_CHARACTERS, type RunRecord, idOf, nameOf, oneLine } from './format.js';

const MOST_FAILURES = 3;
export const MOST_DRAFTS_AT_ONCE = 5;
const REASON_CHARACTERS = { start: 250, end: 450 };
/** A shorter line, such as "Done.", may be anyone's. */
const SHORTEST_QUOTE = 12;

/** A model may set the line as an item of a list, or in bold. */
const PROPOSAL = /^[ \t*_-]*REMEMBER[*_]*:[*_]*[ \t]+(\S.*)$/gm;

export interface StoppedRun {
  id: string;
  state: RunState;
  /** Its whole journal, whose texts were masked as they were written. */
  entries: readonly JournalEntry[];
}

export function recordOf({ id, state, entries }: StoppedRun): RunRecord {
  const { workflow, at, delivery } = state;
  const agentSteps = state.memory?.agentSteps ?? [];
  const replying = replyingSteps(entries);
  const said = repliesIn(entries, agentSteps).map(({ output }) => output);
  const ownWords = (text: string): string => excerpt(withoutQuotes(text, said));
  const failures = entries.flatMap(failureIn).map(({ step, reason }) => {
    // The turns of agents that talk to each other are not in the journal, so a quote of one cannot be told.
    const mayQuote = agentSteps.includes(step) && !replying.includes(step);
    return { step, reason: mayQuote ? 'It failed.' : ownWords(reason) };
  });
  const distinct = new Map(failures.toReversed().map((failure) => [JSON.stringify(failure), failure]));
  const reason = reasonOf(state);
  return {
    ...nameOf(id, state),
    workflow,
    at,
    status: state.status === 'completed' || state.status === 'parked' ? state.status : failedOrCancelled(state),
    task: state.memory?.task ?? null,
    title: state.package?.title ?? null,
    reason: reason && ownWords(reason),
    failures: [...distinct.values()].slice(0, MOST_FAILURES).reverse(),
    delivered: delivery?.url ?? delivery?.branch ?? null,
  };
}

/** The notes that agents have proposed since the memory was last told of the run. */
export function draftsOf({ id, state, entries }: StoppedRun): Draft[] {
  const fresh = entries.slice(entries.findLastIndex(({ type }) => type === 'remembered') + 1);
  const drafts = repliesIn(fresh, replyingSteps(entries)).flatMap(({ step, output }) =>
    [...output.matchAll(PROPOSAL)].map(([, words = '']) => {
      const text = clip(oneLine(words), NOTE_CHARACTERS);
      return { id: idOf('note', text), text, run: id, step, at: state.at };
    }),
  );
  return [...new Map(drafts.map((draft) => [draft.id, draft])).values()].slice(-MOST_DRAFTS_AT_ONCE);
}

function failedOrCancelled({ cancelledBy }: RunState): RunRecord['status'] {
  return cancelledBy === null ? 'failed' : 'cancelled';
}

/** A question, and a step's reason for ending the run, may be an agent's own text. Only the step is named then. */
function reasonOf({ status, reason, stop, steps, cancelledBy }: RunState): string | null {
  const stepThatIs = (wanted: string): string | undefined =>
    [...steps.values()].find((step) => step.status === wanted)?.name;
  if (cancelledBy !== null) return reason?.split('\nIt had failed before that.', 1)[0] ?? null;
  if (status === 'parked') return `It waits for a person, at ${stepThatIs('parked') ?? 'the merge with its branch'}.`;
  const failed = stepThatIs('failed');
  if (failed !== undefined) return `The step ${failed} failed.`;
  return stop?.step ? `The step ${stop.step} ended the run.` : reason;
}

function failureIn(entry: JournalEntry): { step: string; reason: string }[] {
  if (entry.type === 'attempt-failed' || entry.type === 'step-failed') return [entry];
  if (entry.type === 'step-rejected') return [{ step: entry.step, reason: withoutLead(entry.feedback) }];
  if (entry.type === 'item-ended' && entry.status === 'undone')
    return [{ step: entry.step, reason: entry.reason ?? '' }];
  // Its rounds are used up, and the question holds the last failure.
  if (entry.type === 'step-parked' && entry.backTo) return [{ step: entry.step, reason: withoutLead(entry.reason) }];
  return [];
}

/** An item's label may come from an agent's JSON. */
const withoutLead = (feedback: string): string =>
  feedback.replace(/^.*? sent the work back\. (At item \d+ \(.*?\): )?/s, '');

/** The steps whose output is an agent's reply. */
function replyingSteps(entries: readonly JournalEntry[]): string[] {
  const described = entries.flatMap((entry) => (entry.type === 'described' ? entry.steps : []));
  return described.flatMap(({ name, isAgent }) => (isAgent ? name : []));
}

function repliesIn(entries: readonly JournalEntry[], steps: readonly string[]): { step: string; output: string }[] {
  return entries.flatMap((entry) => ('output' in entry && steps.includes(entry.step) ? entry : []));
}

/** Drops each line that is a part of what an agent said, and from the other lines, each whole line of an agent's. */
function withoutQuotes(text: string, said: readonly string[]): string {
  const spoken = [...new Set(said.flatMap((reply) => reply.split('\n').map((line) => line.trim())))];
  const quotes = spoken.filter((line) => line.length >= SHORTEST_QUOTE && text.includes(line));
  const isQuoted = (line: string): boolean => {
    const words = line.trim().replace(/^…|…$/g, '');
    return words.length < SHORTEST_QUOTE ? spoken.includes(words) : said.some((reply) => reply.includes(words));
  };
  const [first = '', ...rest] = text.split('\n');
  // The first line is the runner's, even if an agent has repeated it.
  const kept = rest.filter((line) => !isQuoted(line));
  const unquoted = (line: string): string =>
    quotes.reduce((left, quote) => (left === quote ? left : left.replaceAll(quote, '…')), line);
  return [first, ...kept].map(unquoted).join('\n');
}

/** The start says what failed, and the end of its output usually says why. */
function excerpt(text: string): string {
  const { start, end } = REASON_CHARACTERS;
  const line = oneLine(text);
  return line.length <= start + end ? line : `${clip(line, start)} ${clipStart(line, end)}`;
}

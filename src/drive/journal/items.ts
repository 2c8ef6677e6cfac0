import type { ItemReport } from '../../report/index.js';
import { digestOf } from '../../system/index.js';
import type { JournalEntry } from './entries.js';
import type { Answer, EndedItem, Loop, StepState } from './state.js';

/** The item that a step is at work on. Null if it has no `forEach`, or no item left. */
export function currentItem({ loop }: Pick<StepState, 'loop'>): { item: unknown; index: number } | null {
  if (!loop || loop.ended.length >= loop.items.length) return null;
  return { item: loop.items[loop.ended.length], index: loop.ended.length };
}

/** In a later round, the same value in the same place is the same item. */
export function currentItemKey(step: Pick<StepState, 'loop'>): string | undefined {
  const current = currentItem(step);
  return current ? digestOf(current) : undefined;
}

/** Those of this round, about any item. */
export function answersOf({ loop, answers }: StepState): Answer[] {
  return [...(loop?.ended.flatMap((item) => item.answers) ?? []), ...answers];
}

/** The next item builds on this one's work, and has attempts and answers of its own. */
export function endItem(step: StepState, entry: JournalEntry & { type: 'item-ended' }): Partial<StepState> {
  const { loop, answers } = step;
  const { index, status, output, json = null, reason = null, verdict = null, work } = entry;
  if (!loop || currentItem(step)?.index !== index) throw new Error(`"${step.name}" is not at item ${index + 1}.`);
  const ended = [...loop.ended, { status, output, json, reason, verdict, answers }];
  return { ...atNextItem({ ...loop, ended }), open: false, failures: 0, reason: null, start: work, work };
}

/** For a step that runs again on a new base. It keeps its list, and each item keeps its answers. */
export function repeatItems(loop: Loop): Partial<StepState> {
  return atNextItem({ ...loop, ended: [], standing: loop.ended.map(({ answers }) => answers) });
}

function atNextItem(loop: Loop): Partial<StepState> {
  const answers = loop.standing[loop.ended.length] ?? [];
  return { loop, answers, answered: answers.length > 0 };
}

type ItemResult = Pick<EndedItem, 'status' | 'output' | 'json'> & { item: unknown; answer: string; reason: string };

/** What `steps.NAME.json` is for a step with `forEach`. */
export function itemResults({ items, ended }: Loop): ItemResult[] {
  return ended.map(({ status, output, json, answers, reason }, i) => ({
    item: items[i],
    status,
    output,
    json,
    answer: answers.at(-1)?.answer ?? '',
    reason: reason ?? '',
  }));
}

/** Every item of the list, for a run's report. The one at work has the step's own status. */
export function itemReports({ loop, status }: Pick<StepState, 'loop' | 'status'>): ItemReport[] | undefined {
  return loop?.items.map((item, i) => {
    const isAtWork = i === loop.ended.length && status !== 'skipped';
    const { status: ended, reason = null } = loop.ended[i] ?? {};
    return { item, status: ended ?? (isAtWork ? status : 'pending'), reason };
  });
}

import { type MemoryListing, type MemoryOrder, changeMemory, listMemory, openProject } from '../../drive/index.js';
import { plainLine, renderJson } from '../../report/index.js';
import type { Invocation } from '../command-line.js';
import { withProgress } from '../progress/run-progress.js';
import type { DriveFlags } from './flags.js';

const PLACES = { remote: 'On the remote, for every machine', local: 'In this clone only' };
const DONE = { accept: 'Accepted', reject: 'Rejected', forget: 'Forgot' };
const NOUNS = { draft: 'the draft', note: 'the note', claim: 'the claim', run: 'the record of the run' };

export async function list({ format }: DriveFlags, invocation: Invocation): Promise<number> {
  const memories = await withProgress(invocation, async (options) => listMemory(await openProject(options)));
  invocation.stdout.write(format === 'json' ? renderJson({ version: 1, memories }) : `${describe(memories)}\n`);
  return 0;
}

/** `drive memory accept`, `reject` or `forget`. */
export function change(order: MemoryOrder) {
  return async ({ format, id }: DriveFlags & { id: string }, invocation: Invocation): Promise<number> => {
    const changed = await withProgress(invocation, async (options) =>
      changeMemory(await openProject(options), order, id),
    );
    const lines = changed.map(
      (item) => `${plainLine(`${DONE[order]} ${NOUNS[item.kind]} ${item.id}: ${item.text}`)}\n`,
    );
    invocation.stdout.write(format === 'json' ? renderJson({ version: 1, changed }) : lines.join(''));
    return 0;
  };
}

function describe(memories: readonly MemoryListing[]): string {
  const parts = memories.flatMap((memory) => {
    const sections = sectionsOf(memory);
    return sections.length === 0 ? [] : [`${PLACES[memory.where]}:`, ...sections];
  });
  if (parts.length === 0)
    return 'The memory is empty. A run adds to it if its workflow uses {{run.memory}} or has a claim step.';
  const hasDrafts = memories.some(({ drafts }) => drafts.length > 0);
  const advice = 'No planner sees a draft until you run `review-swarm drive memory accept ID`. `reject ID` drops it.';
  return [...parts, ...(hasDrafts ? [advice] : [])].join('\n\n');
}

function sectionsOf({ drafts, notes, claims, runs }: MemoryListing): string[] {
  const minute = (at: number): string => `${new Date(at).toISOString().slice(0, 16).replace('T', ' ')} UTC`;
  return [
    ...section('Runs', runs, ({ run, status, at, title, task, workflow, reason, failures, delivered }) => [
      run,
      title ?? task ?? workflow,
      `${status}, ${minute(at)}`,
      reason,
      ...failures.map((failure) => `${failure.step}: ${failure.reason}`),
      delivered,
    ]),
    ...section('Claims', claims, ({ id, key, run, status, until }) => [
      id,
      key,
      `held by the run ${run} (${status})${until === null ? '' : `, until ${minute(until)}`}`,
    ]),
    ...section('Notes', notes, ({ id, text, acceptedBy }) => [id, text, `accepted by ${acceptedBy}`]),
    ...section('Drafts', drafts, ({ id, text, run, step }) => [
      id,
      text,
      `proposed by the step ${step} of the run ${run}`,
    ]),
  ];
}

/** `row` gives an item's id, its text, and the lines under that. */
function section<Item>(heading: string, items: readonly Item[], row: (item: Item) => (string | null)[]): string[] {
  const lines = items.flatMap((item) => {
    const [id, text, ...details] = row(item).flatMap((part) => (part === null ? [] : plainLine(part)));
    return [`  ${id}  ${text}`, ...details.map((detail) => `      ${detail}`)];
  });
  return lines.length === 0 ? [] : [[heading, ...lines].join('\n')];
}

// What a person does with the memory: `drive memory` and its commands.
import { UserError, clip } from '../../system/index.js';
import { type DriveProject, personOf } from '../project/project.js';
import { liveClaims } from './claims.js';
import { MOST_KEPT, type Memory, idOf } from './format.js';
import { MemoryStore } from './store.js';

/** What one memory holds. Times are in milliseconds since 1970. */
export type MemoryListing = Pick<Memory, 'drafts' | 'notes' | 'claims' | 'runs'> & { where: MemoryStore['where'] };

/** A draft, a note, a claim or a run's record that a command has changed. */
export interface MemoryItem {
  kind: 'draft' | 'note' | 'claim' | 'run';
  id: string;
  text: string;
}

export type MemoryOrder = keyof typeof ORDERS;

const ORDERS = {
  accept: {
    kinds: ['draft'],
    apply(memory: Memory, ids: readonly string[], by: string): Memory {
      const accepted = memory.drafts.filter(({ id }) => ids.includes(id));
      const notes = [...memory.notes, ...accepted.map((draft) => ({ ...draft, acceptedBy: by }))];
      if (accepted.length > 0 && notes.length > MOST_KEPT.notes) {
        throw new UserError(
          `The memory has ${MOST_KEPT.notes} notes, which is its limit. Remove one with \`review-swarm drive memory forget ID\`.`,
        );
      }
      return { ...memory, notes, drafts: without(memory.drafts, ids) };
    },
  },
  reject: {
    kinds: ['draft'],
    apply: (memory: Memory, ids: readonly string[]): Memory => ({
      ...memory,
      drafts: without(memory.drafts, ids),
      rejected: [...new Set([...memory.rejected, ...ids])].slice(-MOST_KEPT.rejected),
    }),
  },
  forget: {
    kinds: ['draft', 'note', 'claim', 'run'],
    apply: (memory: Memory, ids: readonly string[]): Memory => ({
      ...memory,
      drafts: without(memory.drafts, ids),
      notes: without(memory.notes, ids),
      claims: without(memory.claims, ids),
      runs: memory.runs.filter(({ run }) => !ids.includes(run)),
    }),
  },
};

/** The remote's memory, if there is a remote, and then this clone's own. */
export async function listMemory(project: DriveProject): Promise<MemoryListing[]> {
  const listings = (await storesOf(project)).map(async (store) => {
    const { drafts, notes, claims, runs } = await store.read();
    return { where: store.where, drafts, notes, claims: liveClaims({ claims }, Date.now()), runs };
  });
  return Promise.all(listings);
}

/** `name` is an id, or for `forget` also a claim's key. It resolves to what was changed. */
export async function changeMemory(project: DriveProject, order: MemoryOrder, name: string): Promise<MemoryItem[]> {
  const { kinds, apply } = ORDERS[order];
  const names = [name.trim(), name.trim().toLowerCase(), idOf('claim', name)];
  const by = await personOf(project);
  const named: MemoryItem[] = [];
  const changed: MemoryItem[] = [];
  for (const store of await storesOf(project)) {
    const found = itemsOf(await store.read()).filter(({ id }) => names.includes(id));
    const items = found.filter(({ kind }) => kinds.includes(kind));
    const ids = items.map(({ id }) => id);
    if (ids.length > 0) await store.update((memory) => apply(memory, ids, by));
    named.push(...found);
    changed.push(...items);
  }
  if (changed.length > 0) return changed;
  const [other] = named;
  throw new UserError(
    other
      ? `${other.id} is ${other.kind === 'note' ? 'an accepted note' : `a ${other.kind}`}, not a draft. \`review-swarm drive memory forget ${other.id}\` removes it.`
      : `The memory has no ${order === 'forget' ? 'note, claim or run' : 'draft'} ${JSON.stringify(clip(name, 80))}. \`review-swarm drive memory\` lists what it has.`,
  );
}

async function storesOf(project: DriveProject): Promise<MemoryStore[]> {
  return [await MemoryStore.remote(project), MemoryStore.local(project)].filter((store) => store !== null);
}

function itemsOf({ drafts, notes, claims, runs }: Memory): MemoryItem[] {
  return [
    ...drafts.map(({ id, text }) => ({ kind: 'draft', id, text }) as const),
    ...notes.map(({ id, text }) => ({ kind: 'note', id, text }) as const),
    ...claims.map(({ id, key }) => ({ kind: 'claim', id, text: key }) as const),
    ...runs.map(
      ({ run, title, task, workflow }) => ({ kind: 'run', id: run, text: title ?? task ?? workflow }) as const,
    ),
  ];
}

function without<Item extends { id: string }>(items: readonly Item[], ids: readonly string[]): Item[] {
  return items.filter(({ id }) => !ids.includes(id));
}

import * as z from 'zod/mini';

const text = z.string();
/** `id` is a digest of the key as it was given. `key` is masked and shortened, for people. */
const task = z.object({ id: text, key: text });

/** What is journalled by a run that uses the repository's memory. */
export const memoryEntries = [
  // `agentSteps` are those in which an agent speaks. `task` is the variable of that name, masked.
  z.object({ type: z.literal('memory-opened'), uuid: text, agentSteps: z.array(text), task: z.nullable(text) }),
  z.object({ type: z.literal('claimed'), task }),
  z.object({ type: z.literal('claim-refused') }),
  // `stop` tells one stop of the run from the next.
  z.object({ type: z.literal('remembered'), stop: text }),
] as const;

type MemoryEntry = z.infer<(typeof memoryEntries)[number]>;
export type ClaimedTask = z.infer<typeof task>;

/** What a run knows of its own dealings with the memory. */
export interface MemoryState {
  /** Tells it from a run that another machine has started under the same id. */
  uuid: string;
  agentSteps: readonly string[];
  task: string | null;
  claims: readonly ClaimedTask[];
  /** It found its task claimed by another run, and so tried nothing. */
  isDuplicate: boolean;
  /** The last stop that the memory was told of. */
  remembered: string | null;
}

const TYPES = new Set<string>(memoryEntries.flatMap(({ shape }) => shape.type.def.values));

export function isMemoryEntry(entry: { type: string }): entry is MemoryEntry {
  return TYPES.has(entry.type);
}

export function applyMemoryEntry(before: MemoryState | undefined, entry: MemoryEntry): MemoryState {
  if (entry.type === 'memory-opened') {
    const { uuid, agentSteps } = entry;
    return { uuid, agentSteps, task: entry.task, claims: [], isDuplicate: false, remembered: null };
  }
  if (!before) throw new Error('The memory was not opened.');
  if (entry.type === 'remembered') return { ...before, remembered: entry.stop };
  if (entry.type === 'claim-refused') return { ...before, isDuplicate: true };
  const others = before.claims.filter(({ id }) => id !== entry.task.id);
  return { ...before, claims: [...others, entry.task], isDuplicate: false };
}

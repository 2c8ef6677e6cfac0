// What is stored. Objects are loose, so that a field which a later release adds survives a write by this one.
import * as z from 'zod/mini';
import { UserError, digestOf, objectOf, parseJson } from '../../system/index.js';
import type { RunState } from '../journal/state.js';

const VERSION = 1;

/** How many of each are kept. Past that the oldest goes, except for accepted notes, which only a person removes. */
export const MOST_KEPT = { runs: 50, claims: 1000, drafts: 50, notes: 50, rejected: 200 };
export const NOTE_CHARACTERS = 500;

const text = z.string();
/** In milliseconds since 1970. */
const time = z.number().check(z.gte(0), z.lte(8.64e15));
/** Two machines may each start a run under one `--id`, so a run is known by its `uuid`. */
const ofRun = { run: text, uuid: text };

const runRecord = z.looseObject({
  ...ofRun,
  workflow: text,
  at: time,
  status: z.enum(['completed', 'failed', 'cancelled', 'parked']),
  /** The variable `task`, and the title of the work package. */
  task: z.nullable(text),
  title: z.nullable(text),
  reason: z.nullable(text),
  /** The last things that went wrong, oldest first. */
  failures: z.array(z.looseObject({ step: text, reason: text })),
  /** The pull request, or else the branch. */
  delivered: z.nullable(text),
});

const claim = z.looseObject({
  id: text,
  key: text,
  ...ofRun,
  status: z.enum(['running', 'parked', 'completed']),
  /** When it lapses. Null is never. */
  until: z.nullable(time),
});

const draft = z.looseObject({ id: text, text, run: text, step: text, at: time });
const note = z.looseObject({ ...draft.shape, acceptedBy: text });

const memorySchema = z.looseObject({
  version: z.literal(VERSION),
  runs: z.array(runRecord),
  claims: z.array(claim),
  drafts: z.array(draft),
  notes: z.array(note),
  /** The ids of rejected drafts, which are not taken again. */
  rejected: z.array(text),
});

/** Each list is oldest first. */
export type Memory = z.infer<typeof memorySchema>;
export type RunRecord = z.infer<typeof runRecord>;
export type Claim = z.infer<typeof claim>;
export type Draft = z.infer<typeof draft>;
export type RunName = Pick<RunRecord, 'run' | 'uuid'>;

export const EMPTY_MEMORY: Memory = { version: VERSION, runs: [], claims: [], drafts: [], notes: [], rejected: [] };

export function printMemory(memory: Memory): string {
  return `${JSON.stringify(memory, null, 1)}\n`;
}

/** `place` says where the text is from, and `toReset` is the command that deletes it. */
export function parseMemory(content: string, { place, toReset }: { place: string; toReset: string }): Memory {
  const json = parseJson(content);
  const { version } = objectOf(json);
  if (typeof version === 'number' && version > VERSION)
    throw new UserError(`The memory ${place} is version ${version}, from a later release. Upgrade review-swarm.`);
  const memory = memorySchema.safeParse(json).data;
  if (memory) return memory;
  throw new UserError(`The memory ${place} is damaged. To start it afresh, with no notes or claims: ${toReset}`);
}

export function isSameRun(a: RunName, b: RunName): boolean {
  return a.uuid === b.uuid;
}

export function nameOf(id: string, { memory }: RunState): RunName {
  if (!memory) throw new Error(`The run ${id} has not opened the memory.`);
  return { run: id, uuid: memory.uuid };
}

/** Texts that differ only in case or spacing have the same id. */
export function idOf(kind: 'claim' | 'note', words: string): string {
  return digestOf([kind, oneLine(words.normalize('NFKC').toLowerCase())]).slice(0, 12);
}

export function oneLine(words: string): string {
  return words.replace(/\s+/g, ' ').trim();
}

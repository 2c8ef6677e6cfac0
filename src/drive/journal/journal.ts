import { type FileHandle, open, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { UserError, codeOf, messageOf } from '../../system/index.js';
import { applyEntry } from './apply-entry.js';
import { type DatedEntry, JOURNAL_VERSION, type JournalEntry, entrySchema } from './entries.js';
import { type RunState, initialState } from './state.js';

export const JOURNAL_FILE = 'journal.jsonl';

/** Pushes an entry to the remote, and calls `write` once the remote has taken it. `state` includes the entry. */
type Publish = (state: RunState, next: { entry: DatedEntry; write: () => Promise<void> }) => Promise<void>;

/** The append-only record of a run. Only the holder of the run's lock may open it. */
export class Journal {
  readonly #inOrder = pLimit(1);
  #state: RunState;
  /** Whether it has entries that the run's copy on the remote lacks. */
  isAhead = true;
  /** Awaited before an attempt is journalled. If it rejects, the attempt does not begin. */
  beforeAttempt: (() => Promise<void>) | null = null;

  private constructor(
    private readonly file: FileHandle,
    state: RunState,
  ) {
    this.#state = state;
  }

  /** What the entries on disk add up to. */
  get state(): RunState {
    return this.#state;
  }

  static async create(
    dir: string,
    started: Omit<JournalEntry & { type: 'started' }, 'type' | 'version'>,
  ): Promise<Journal> {
    const entry = { type: 'started', version: JOURNAL_VERSION, ...started, at: Date.now() } as const;
    const file = await open(join(dir, JOURNAL_FILE), 'ax');
    await write(file, entry);
    return new Journal(file, initialState(entry));
  }

  static async open(dir: string): Promise<Journal> {
    const { state, bytes } = await readJournal(dir);
    if (state === null) throw new UserError(`The run in ${dir} never started. Start a new one.`);
    const file = await open(join(dir, JOURNAL_FILE), 'a');
    await file.truncate(bytes);
    return new Journal(file, state);
  }

  /** Resolves once the entry is on disk. Only then does `state` show it. */
  append(entry: JournalEntry, publish?: Publish): Promise<void> {
    return this.#inOrder(async () => {
      if (entry.type === 'attempt-started') await this.beforeAttempt?.();
      const dated = { ...entry, at: Date.now() };
      const next = applyEntry(this.state, dated);
      const toDisk = (): Promise<void> => write(this.file, dated);
      await (publish ? publish(next, { entry: dated, write: toDisk }) : toDisk());
      this.isAhead = !publish;
      this.#state = next;
    });
  }

  close(): Promise<void> {
    return this.#inOrder(() => this.file.close());
  }
}

/**
 * A last line that a kill cut short never happened; `bytes` is the length without it. Null if the run never started.
 */
export async function readJournal(
  dir: string,
  onState?: (state: RunState, entry: JournalEntry) => void,
): Promise<{ state: RunState | null; bytes: number }> {
  const path = join(dir, JOURNAL_FILE);
  const content = await readFile(path).catch((error: unknown) => {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return Buffer.alloc(0);
    throw error;
  });
  const bytes = content.lastIndexOf(10) + 1;
  return { state: parseJournal(content.toString('utf8', 0, bytes), path, onState), bytes };
}

/** `path` says where the text is from, for an error. */
export function parseJournal(
  text: string,
  path: string,
  onState?: (state: RunState, entry: DatedEntry) => void,
): RunState | null {
  let state: RunState | null = null;
  for (const [i, line] of text.split('\n').slice(0, -1).entries()) {
    try {
      state = advance(state, JSON.parse(line));
      onState?.(state, JSON.parse(line));
    } catch (error) {
      if (error instanceof UserError) throw error;
      throw new UserError(
        `${path}:${i + 1} is damaged (${messageOf(error)}), so the run cannot be trusted. Start a new one.`,
      );
    }
  }
  return state;
}

function advance(state: RunState | null, json: { at?: unknown; version?: unknown }): RunState {
  if (Number(json.version) > JOURNAL_VERSION) {
    throw new UserError(
      `The run's journal is version ${Number(json.version)}, from a later release. Upgrade review-swarm.`,
    );
  }
  const entry = entrySchema.safeParse(json).data;
  if (!entry || typeof json.at !== 'number') throw new Error('it is not an entry');
  if (state) return applyEntry(state, { ...entry, at: json.at });
  if (entry.type !== 'started') throw new Error('it does not start the run');
  return initialState({ ...entry, at: json.at });
}

async function write(file: FileHandle, entry: DatedEntry): Promise<void> {
  const { size } = await file.stat();
  await file.appendFile(`${JSON.stringify(entry)}\n`).catch(async (error: unknown) => {
    // A full disk may take a part of the line, which would spoil the next one.
    await file.truncate(size);
    throw error;
  });
  // If the power fails, an attempt that is not known to have begun is simply begun again.
  if (entry.type !== 'attempt-started') await file.datasync();
}

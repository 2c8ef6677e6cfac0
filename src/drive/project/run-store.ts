import { existsSync } from 'node:fs';
import { mkdir, readFile, readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod/mini';
import type { RunReport } from '../../report/index.js';
import { UserError, messageOf, nearest, writeAtomic } from '../../system/index.js';
import { applyEntry } from '../journal/apply-entry.js';
import { itemReports } from '../journal/items.js';
import { readJournal } from '../journal/journal.js';
import { hasExpired, openQuestion } from '../journal/question.js';
import { spentBy } from '../journal/spending.js';
import { type RunState, withoutRunningSteps } from '../journal/state.js';
import type { WorkflowChoices, WorkflowFiles } from '../schema/workflow.js';
import { isLocked } from './run-lock.js';

/** What a run began with. A resume reads this, and never the files as they are now. */
export interface RunInputs {
  files: WorkflowFiles;
  choices: WorkflowChoices;
  /** What the paths in `choices` are relative to. */
  startDir: string;
  /** Where the workflow and its policy lie, from the repository's root. No agent may change them. */
  ownPaths: string[];
  /** False for `--no-deliver`. */
  deliver: boolean;
}

/** The name under which the preparations before the first step are logged and shown. No step can have it. */
export const PREPARING = '(prepare)';

export const INPUTS_FILE = 'inputs.json';
/** Holds what the run's ref on the remote pointed at when this machine last pushed or fetched it. */
export const SEEN_FILE = 'pushed';
const source = z.object({ file: z.string(), text: z.string() });
const inputsSchema = z.object({
  version: z.literal(1),
  files: z.object({ workflow: source, extended: z.optional(z.array(source)), policy: z.nullable(source) }),
  choices: z.object({
    workflow: z.nullable(z.string()),
    vars: z.record(z.string(), z.string()),
    models: z.array(z.string()),
  }),
  startDir: z.string(),
  ownPaths: z.array(z.string()),
  deliver: z.boolean(),
});

export function printInputs(inputs: RunInputs): string {
  return JSON.stringify({ version: 1, ...inputs });
}

export function parseInputs(text: string, place: string): RunInputs {
  try {
    return inputsSchema.parse(JSON.parse(text));
  } catch (error) {
    return unreadable(place, error);
  }
}

function unreadable(place: string, error: unknown): never {
  throw new UserError(`${place} cannot be read, so the run cannot go on (${messageOf(error)}). Start a new one.`);
}

/** The runs of one repository. Each is a folder with its inputs, journal, lock and logs. */
export class RunStore {
  constructor(private readonly stateDir: string) {}

  dirOf(id: string): string {
    return join(this.stateDir, 'runs', id);
  }

  logOf(id: string, step: string): string {
    return join(this.dirOf(id), 'logs', `${encodeURIComponent(step)}.log`);
  }

  async makeFolder(id: string): Promise<void> {
    await mkdir(this.dirOf(id), { recursive: true, mode: 0o700 });
  }

  saveInputs(id: string, inputs: RunInputs): Promise<void> {
    return writeAtomic(join(this.dirOf(id), INPUTS_FILE), printInputs(inputs));
  }

  async inputsOf(id: string): Promise<RunInputs> {
    const path = join(this.dirOf(id), INPUTS_FILE);
    return parseInputs(await readFile(path, 'utf8').catch((error: unknown) => unreadable(path, error)), path);
  }

  /** The name of every run's folder, whether or not the run has started. */
  folders(): Promise<string[]> {
    return readdir(join(this.stateDir, 'runs')).catch((): string[] => []);
  }

  /** Oldest first. One that was killed before its first entry is left out. */
  async ids(): Promise<string[]> {
    const names = (await this.folders()).sort();
    const runs = await Promise.all(names.map(async (id) => ({ id, at: await this.startOf(id) })));
    return runs
      .filter(({ at }) => at !== null)
      .sort((a, b) => Number(a.at) - Number(b.at))
      .map(({ id }) => id);
  }

  /** When the run started, or null if it has not. For one whose journal is damaged, its folder's time stands in. */
  startOf(id: string): Promise<number | null> {
    return readJournal(this.dirOf(id)).then(
      ({ state }) => state?.startedAt ?? null,
      async () => (await stat(this.dirOf(id))).birthtimeMs,
    );
  }

  /** `name` is an id, or `latest`. */
  async find(name: string): Promise<string> {
    const ids = await this.ids();
    const id = name === 'latest' ? ids.at(-1) : ids.find((each) => each === name);
    if (id !== undefined) return id;
    if (ids.length === 0)
      throw new UserError('This repository has no runs. Start one with `review-swarm drive run FILE`.');
    const guess = nearest(name, ['latest', ...ids]);
    throw new UserError(
      `There is no run "${name}".${guess ? ` Did you mean "${guess}"?` : ''} \`review-swarm drive status\` lists them.`,
    );
  }

  /** A run whose runner died is `interrupted`. */
  async report(id: string): Promise<RunReport> {
    const owned = await isLocked(this.dirOf(id));
    const { state } = await readJournal(this.dirOf(id));
    if (state === null) throw new UserError(`The run ${id} never started.`);
    // Whoever next takes the run's lock journals this.
    const now = Date.now();
    if (hasExpired(state, now)) return this.reportOf(id, applyEntry(state, { type: 'expired', at: now }));
    const orphaned = state.status === 'running' && !owned;
    const reason = existsSync(join(this.dirOf(id), SEEN_FILE))
      ? 'It is running on another machine, or its runner was killed.'
      : 'Its runner was killed.';
    return this.reportOf(id, orphaned ? { ...withoutRunningSteps(state), status: 'interrupted', reason } : state);
  }

  reportOf(id: string, state: RunState): RunReport {
    const { workflow, status, base, result, reason, isolation } = state;
    const sinceLastEntry = (isRunning: boolean): number => (isRunning ? Math.max(0, Date.now() - state.at) : 0);
    const steps = [...state.steps.values()].map(({ name, dependsOn, attempts, output, ...step }) => ({
      name,
      dependsOn,
      status: step.status,
      attempts,
      output,
      reason: step.reason,
      durationMs: step.durationMs + sinceLastEntry(step.status === 'running'),
      log: existsSync(this.logOf(id, name)) ? this.logOf(id, name) : null,
      spent: spentBy(state.spending, name),
      json: step.json,
      items: itemReports(step),
    }));
    const startedAt = new Date(state.startedAt).toISOString();
    const durationMs = state.durationMs + sinceLastEntry(status === 'running');
    const images = [...state.images];
    return {
      version: 1,
      run: id,
      workflow,
      status,
      base,
      result,
      reason,
      isolation,
      startedAt,
      durationMs,
      steps,
      images,
      flags: [...state.flags],
      delivery: state.delivery ?? null,
      question: openQuestion(state),
      cancelledBy: state.cancelledBy,
      // A job of an exported workflow has no folder here.
      retryable: status === 'failed' && existsSync(this.dirOf(id)),
      budget: state.spending.budget?.limit ?? null,
      spent: spentBy(state.spending),
    };
  }
}

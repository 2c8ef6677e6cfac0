import { existsSync, realpathSync } from 'node:fs';
import { mkdir, readFile, rm } from 'node:fs/promises';
import { basename, isAbsolute, join, relative, resolve } from 'node:path';
import type { Source } from '../../config/index.js';
import {
  RefMoved,
  type Remote,
  commitFiles,
  fetchIntoClone,
  listRemote,
  packHistory,
  pushRef,
  readCommittedFile,
  unpackHistory,
  withWorkStore,
  workRef,
} from '../../git/index.js';
import { isWorkflowsRefusal } from '../../github/index.js';
import { UserError, createRedactor, writeAtomic } from '../../system/index.js';
import type { DatedEntry } from '../journal/entries.js';
import { JOURNAL_FILE, parseJournal, readJournal } from '../journal/journal.js';
import { type RunState, commitsOf } from '../journal/state.js';
import type { DriveProject } from '../project/project.js';
import { RUN_ID } from '../project/run-id.js';
import { INPUTS_FILE, type RunInputs, SEEN_FILE, parseInputs, printInputs } from '../project/run-store.js';

const RUN_REFS = 'refs/review-swarm/runs/';

/** The ids of the runs that are kept on the remote. */
export async function remoteRuns({ repo }: DriveProject, remote: Remote): Promise<string[]> {
  const refs = [...(await listRemote(repo, remote, [`${RUN_REFS}*`])).keys()];
  return refs.flatMap((ref) => RUN_ID.exec(ref.slice(RUN_REFS.length))?.[0] ?? []).sort();
}

/** Whether this machine has pushed or fetched a copy of the run. */
export function isOnRemote({ runs }: DriveProject, id: string): boolean {
  return existsSync(join(runs.dirOf(id), SEEN_FILE));
}

/** A run's copy on the remote: its journal, inputs and commits. Only the holder of the run's lock pulls or pushes. */
export class RemoteRun {
  readonly #ref: string;
  readonly #dir: string;

  constructor(
    private readonly project: DriveProject,
    private readonly remote: Remote,
    private readonly id: string,
  ) {
    this.#ref = RUN_REFS + id;
    this.#dir = project.runs.dirOf(id);
  }

  /** Reads the remote's copy, and leaves this machine's as it is. */
  async peek(): Promise<{ commit: string; state: RunState | null }> {
    const commit = await this.#fetch();
    return {
      commit,
      state: parseJournal(await readCommittedFile(this.project.clone, commit, JOURNAL_FILE), this.#ref),
    };
  }

  /** What has become of the copy that this machine last saw. */
  async compare(): Promise<'same' | 'changed' | 'gone'> {
    const there = await this.#onRemote();
    if (there === null) return 'gone';
    return there === (await this.#seen()) ? 'same' : 'changed';
  }

  /** Takes over whatever another machine has pushed since. False if the remote does not have the run. */
  async pull(): Promise<boolean> {
    const { project } = this;
    const copy = await this.compare();
    if (copy !== 'changed') return copy === 'same';
    const fetched = await this.#fetch();
    await mkdir(this.#dir, { recursive: true, mode: 0o700 });
    await unpackHistory(project, this.remote, fetched, { dir: this.#dir, ref: workRef(this.id, 'packed') });
    if (!existsSync(join(this.#dir, INPUTS_FILE))) {
      const inputs = parseInputs(await readCommittedFile(project.clone, fetched, INPUTS_FILE), this.#ref);
      await writeAtomic(join(this.#dir, INPUTS_FILE), printInputs(anchoredInputs(inputs, project.root)));
    }
    const journal = await readCommittedFile(project.clone, fetched, JOURNAL_FILE);
    // A push of our own whose reply was lost may be behind what we have done since.
    const own = await readFile(join(this.#dir, JOURNAL_FILE), 'utf8').catch(() => '');
    if (!own.startsWith(journal)) await writeAtomic(join(this.#dir, JOURNAL_FILE), journal);
    await writeAtomic(join(this.#dir, SEEN_FILE), fetched);
    return true;
  }

  /**
   * Replaces the copy that this machine last saw, and no other. With `next`, the copy gets that entry first, and the
   * local journal only once the remote has taken it. The journal's texts were masked as they were written.
   */
  async push(state: RunState, next?: { entry: DatedEntry; write: () => Promise<void> }): Promise<void> {
    const { clone, repo, runs } = this.project;
    const inputs = await portableInputs(await runs.inputsOf(this.id), this.project);
    const { bytes } = await readJournal(this.#dir);
    const written = (await readFile(join(this.#dir, JOURNAL_FILE))).toString('utf8', 0, bytes);
    const journal = next ? `${written}${JSON.stringify(next.entry)}\n` : written;
    const files = { [JOURNAL_FILE]: journal, [INPUTS_FILE]: printInputs(inputs) };
    let commit = await withWorkStore(clone, this.#dir, (store) => commitFiles(store, files, commitsOf(state)));
    const expected = await this.#seen();
    const push = (): Promise<void> => pushRef(repo, this.remote, { commit, ref: this.#ref, expected });
    const pushed = push().catch(async (error: unknown) => {
      if (!isWorkflowsRefusal(error)) throw error;
      commit = await packHistory(clone, commit, state.base, { dir: this.#dir, ref: workRef(this.id, 'packed') });
      await push();
    });
    await pushed.catch(async (error: unknown) => {
      const there = await this.#onRemote().catch(() => expected);
      if (there === commit) return;
      if (!(error instanceof RefMoved) && there === expected) throw error;
      throw new UserError(
        `Another runner has taken the run ${this.id}. \`review-swarm drive status ${this.id}\` shows where it stands.`,
      );
    });
    await next?.write();
    await writeAtomic(join(this.#dir, SEEN_FILE), commit);
  }

  /** Whether this machine's journal has gone further than the copy that it last saw. */
  async isBehind(): Promise<boolean> {
    const seen = await this.#seen();
    const copy = seen && (await readCommittedFile(this.project.clone, seen, JOURNAL_FILE).catch(() => null));
    return copy !== (await readFile(join(this.#dir, JOURNAL_FILE), 'utf8'));
  }

  /** Only if the ref is at `commit`, which by default is what this machine last saw. */
  async remove(commit?: string): Promise<void> {
    const expected = commit ?? (await this.#seen());
    if ((await this.#onRemote()) !== null)
      await pushRef(this.project.repo, this.remote, { commit: null, ref: this.#ref, expected });
    await rm(join(this.#dir, SEEN_FILE), { force: true });
  }

  #fetch(): Promise<string> {
    return fetchIntoClone(this.project, this.remote, { ref: this.#ref, keepAs: workRef(this.id, 'fetched') });
  }

  async #onRemote(): Promise<string | null> {
    return (await listRemote(this.project.repo, this.remote, [this.#ref])).get(this.#ref) ?? null;
  }

  async #seen(): Promise<string | null> {
    return isOnRemote(this.project, this.id) ? readFile(join(this.#dir, SEEN_FILE), 'utf8') : null;
  }
}

const leadsOut = (path: string): boolean => /^\.\.(?:[/\\]|$)/.test(path) || isAbsolute(path);

/** The inputs with secrets masked, and with paths from the repository's root in place of this machine's. */
export async function portableInputs(inputs: RunInputs, { root, env }: DriveProject): Promise<RunInputs> {
  const { files, choices, startDir, ownPaths } = inputs;
  const redactor = createRedactor({ ...choices.vars, ...env });
  const inside = (path: string): string | undefined =>
    [root, realpathSync(root)].map((top) => relative(top, resolve(root, path))).find((each) => !leadsOut(each));
  const source = async ({ file, text }: Source): Promise<Source> => ({
    file: inside(file) ?? basename(file),
    text: await redactor.text(text),
  });
  const models = choices.models.map((flag) =>
    flag.replace(/^((?:[^=:]*=)?\s*command\s*:\s*)(.+)/s, (_, head: string, path: string) => {
      return head + (inside(resolve(startDir, path)) ?? path);
    }),
  );
  const vars = Object.entries(choices.vars).map(async ([name, value]) => [name, await redactor.text(value)] as const);
  return {
    ...inputs,
    files: {
      workflow: await source(files.workflow),
      extended: files.extended && (await Promise.all(files.extended.map(source))),
      policy: files.policy && (await source(files.policy)),
    },
    choices: { ...choices, models, vars: Object.fromEntries(await Promise.all(vars)) },
    startDir: '.',
    ownPaths: ownPaths.filter((path) => !leadsOut(path)),
  };
}

/** Portable inputs, for the clone at `root`. */
function anchoredInputs(inputs: RunInputs, root: string): RunInputs {
  const { workflow, extended, policy } = inputs.files;
  const anchored = (source: Source): Source => ({ ...source, file: join(root, source.file) });
  return {
    ...inputs,
    startDir: root,
    files: { workflow: anchored(workflow), extended: extended?.map(anchored), policy: policy && anchored(policy) },
  };
}

import { mkdir } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  GitError,
  type SwappedRef,
  commitFiles,
  localRef,
  readCommittedFile,
  remoteRef,
  withWorkStore,
} from '../../git/index.js';
import { UserError } from '../../system/index.js';
import { findOrigin } from '../project/origin.js';
import type { DriveProject } from '../project/project.js';
import { EMPTY_MEMORY, type Memory, parseMemory, printMemory } from './format.js';

const REFS = { remote: 'refs/review-swarm/memory', local: 'refs/review-swarm/local-memory' };
const FILE = 'memory.json';
/** In each round of a race one writer wins, so this many can write at once. */
const MOST_TRIES = 30;

/** One memory: the remote's, which every machine shares, or the one that stays in this clone. */
export class MemoryStore {
  private constructor(
    private readonly project: DriveProject,
    private readonly ref: SwappedRef,
    readonly where: 'remote' | 'local',
  ) {}

  static local(project: DriveProject): MemoryStore {
    return new MemoryStore(project, localRef(project.clone, REFS.local), 'local');
  }

  /** Null with no remote. It holds a token that may expire, so do not keep it while steps run. */
  static async remote(project: DriveProject): Promise<MemoryStore | null> {
    const origin = await findOrigin(project);
    const { repo, clone } = project;
    return origin && new MemoryStore(project, remoteRef(repo, clone, origin.remote, REFS.remote), 'remote');
  }

  /** The one that a run writes to. */
  static async ofRun(project: DriveProject, id: string): Promise<MemoryStore> {
    const { deliver } = await project.runs.inputsOf(id);
    return (deliver && (await MemoryStore.remote(project))) || MemoryStore.local(project);
  }

  async read(): Promise<Memory> {
    return this.#at(await this.ref.read());
  }

  /**
   * Stores what `change` makes of the memory, and resolves to that. If another writer came first, `change` is called
   * again with what that one wrote. It may also meet its own result, when the reply to a push was lost.
   */
  async update(change: (memory: Memory) => Memory): Promise<Memory> {
    const { clone, stateDir } = this.project;
    await mkdir(stateDir, { recursive: true });
    for (let tries = 1; tries <= MOST_TRIES; tries++) {
      const expected = await this.ref.read();
      const before = await this.#at(expected);
      const after = change(before);
      const files = { [FILE]: printMemory(after) };
      if (files[FILE] === printMemory(before)) return after;
      // With no parent, what was forgotten is gone, and the ref does not grow.
      const commit = await withWorkStore(clone, stateDir, (store) => commitFiles(store, files, []));
      if (await this.ref.swap(commit, expected).catch(explainRefusal)) return after;
      await sleep(Math.random() * 50 * tries);
    }
    throw new UserError(`The memory could not be written: ${REFS[this.where]} stayed locked or busy. Try again.`);
  }

  async #at(commit: string | null): Promise<Memory> {
    if (commit === null) return EMPTY_MEMORY;
    const { clone } = this.project;
    const content = await readCommittedFile(clone, commit, FILE).catch((error: unknown) =>
      error instanceof GitError ? '' : Promise.reject(error),
    );
    return parseMemory(
      content,
      this.where === 'local'
        ? { place: 'in this clone', toReset: `git update-ref -d ${REFS.local}` }
        : { place: 'on the remote', toReset: `git push ${clone.origin?.name} --delete ${REFS.remote}` },
    );
  }
}

function explainRefusal(error: unknown): never {
  if (!(error instanceof GitError) || !error.message.startsWith('git push')) throw error;
  throw new UserError(
    `The memory could not be pushed: ${error.detail}. Check that your login may push ${REFS.remote} (in a workflow, \`contents: write\`).`,
  );
}

/** For work that is not worth waiting out an outage of the remote. */
export function impatient(project: DriveProject): DriveProject {
  return { ...project, repo: { ...project.repo, patience: undefined } };
}

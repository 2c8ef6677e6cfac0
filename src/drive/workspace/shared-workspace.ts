import { randomBytes } from 'node:crypto';
import { unlinkSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { hostPath, walkFolder } from '../../git/index.js';
import {
  KeyedLock,
  type PreparationLayer,
  type PreparationRecord,
  type PrepareOptions,
  Preparer,
  Workspace,
  isOwnFolder,
} from '../../sandbox/index.js';
import { UserError, codeOf, writeAtomic } from '../../system/index.js';
import type { SandboxRequest, StepSandbox } from './step-sandbox.js';
import { type WorkspaceContext, type WorkspaceMode, prepareUnderWork, sandboxOf } from './workspace-mode.js';

/** What a resume has to know of the shared workspace. It is first written once the checkout is whole. */
interface SharedRecord {
  folder: string;
  layer: PreparationLayer;
  done: [string, PreparationRecord][];
}

export const RECORD_FILE = 'shared.json';

/** One clone for the whole run. */
export class SharedWorkspace implements WorkspaceMode {
  readonly #lock = new KeyedLock();
  #workspace: Workspace | null = null;
  readonly #open = new Set<Preparer>();
  /** Open sandboxes whose step is waiting in `refresh`, and so is not running. */
  readonly #waiting = new Set<Preparer>();
  /** Counts commands and snapshots, to tell which came last. */
  #clock = 0;
  /** The clock when each snapshot was taken, and that of the latest one to be joined. */
  readonly #takenAt = new Map<string, number>();
  #joinedAt = 0;
  /** The files are known to be those of `commit` for as long as the clock is still `at`. */
  #settled = { commit: '', at: -1 };
  /** The run's results, oldest first. */
  readonly #results: string[] = [];

  constructor(
    private readonly context: WorkspaceContext,
    private readonly record: SharedRecord | null,
  ) {}

  open(request: SandboxRequest): Promise<StepSandbox> {
    const { start, log, signal } = request;
    return this.#lock.take('workspace', signal, async () => {
      // Steps may have finished while this one waited, and their work stays.
      const from = this.#results.slice(0, -1).includes(start) ? (this.#results.at(-1) ?? start) : request.from;
      const alone = this.#open.size === 0;
      const { workspace, fresh } = await this.#workspaceAt(from);
      const shell = await this.context.openShell(workspace);
      const preparer = await Preparer.open(this.context.prepare, workspace, shell, request);
      const cache = from === this.context.base ? 'repository' : 'run';
      const again = (): Promise<void> => this.#prepare(workspace, preparer, { log, signal, cache: null });
      await this.#prepare(workspace, preparer, { log, signal, cache: fresh ? cache : null }).catch(
        async (error: unknown) => {
          // Files that hold other steps' work cannot be put back to this step's start.
          if (from !== request.from || !alone) throw error;
          await prepareUnderWork(error, workspace, request, again);
          await writeSharedRecord(this.context.runDir, workspace);
        },
      );
      preparer.logReady(log);
      this.#open.add(preparer);
      this.#clock++;
      return this.#sandbox(workspace, preparer, request);
    });
  }

  async join(onto: string, commit: string, message: string): Promise<string> {
    const { store } = this.context;
    const takenAt = this.#takenAt.get(commit) ?? this.#joinedAt;
    // A later snapshot has been joined already. It holds this work, and this one lacks what came after it.
    if (takenAt < this.#joinedAt) return onto;
    this.#joinedAt = takenAt;
    let result = commit;
    if (commit !== onto && (await store.git.commit(`${commit}^`)) !== onto) {
      const [tree, ontoTree] = await Promise.all([store.treeOf(commit), store.treeOf(onto)]);
      result = tree === ontoTree ? onto : await store.commit(tree, [onto], message);
    }
    if (this.#settled.commit === commit) this.#settled.commit = result;
    for (const each of [onto, result]) if (this.#results.at(-1) !== each) this.#results.push(each);
    return result;
  }

  #sandbox(workspace: Workspace, preparer: Preparer, request: SandboxRequest): StepSandbox {
    return sandboxOf(this.context, workspace, preparer.shell, request, {
      used: () => this.#clock++,
      snapshot: async (take) => {
        const [at, alone] = [this.#clock, this.#open.size === 1];
        const commit = await take();
        this.#takenAt.set(commit, at);
        if (alone) this.#settled = { commit, at };
        return commit;
      },
      refresh: async (log, signal) => {
        if (await isPrepared(workspace, preparer)) return;
        this.#waiting.add(preparer);
        this.#lock.changed();
        const prepare = (): Promise<void> => this.#prepare(workspace, preparer, { log, signal, cache: null });
        const goOn = (): void => void this.#waiting.delete(preparer);
        // The step stops waiting before the lock is released, and also if it never got the lock.
        await this.#lock.take('workspace', signal, () => prepare().finally(goOn)).finally(goOn);
      },
      close: () => {
        this.#open.delete(preparer);
        this.#waiting.delete(preparer);
        this.#lock.changed();
        this.context.discard(preparer.shell.scratchDir);
      },
    });
  }

  /** Preparation waits until no step is running, since it could not be told from that step's work. */
  async #prepare(workspace: Workspace, preparer: Preparer, options: PrepareOptions): Promise<void> {
    if (await isPrepared(workspace, preparer)) return;
    const isQuiet = (): boolean => this.#open.size === this.#waiting.size;
    if (!isQuiet()) {
      options.log('prepare: waiting for the other steps in the shared workspace\n');
      await this.#lock.until(isQuiet, options.signal);
      workspace.touch();
    }
    const save = (): Promise<void> => writeSharedRecord(this.context.runDir, workspace);
    await workspace.redo();
    await preparer.run({ ...options, beforeRunning: save }).finally(save);
  }

  async #workspaceAt(from: string): Promise<{ workspace: Workspace; fresh: boolean }> {
    const { store, source, base, runDir } = this.context;
    if (this.#workspace && this.#open.size > 0) {
      this.#workspace.touch();
      return { workspace: this.#workspace, fresh: false };
    }
    const old = this.#workspace ?? this.#recorded();
    if (old && (await this.#reuse(old, from))) return { workspace: (this.#workspace = old), fresh: false };
    if (old) this.context.discard(old.dir);
    const workspace = new Workspace(store, join(runDir, newFolderName()));
    await workspace.create(source, base, from);
    await writeSharedRecord(runDir, workspace);
    return { workspace: (this.#workspace = workspace), fresh: true };
  }

  #recorded(): Workspace | null {
    if (this.record === null) return null;
    const workspace = new Workspace(this.context.store, join(this.context.runDir, this.record.folder));
    workspace.layer = this.record.layer;
    workspace.done = new Map(this.record.done);
    return workspace;
  }

  /** Makes an existing workspace hold `from`. False if it is gone or cannot be repaired. */
  async #reuse(workspace: Workspace, from: string): Promise<boolean> {
    if (!(await isWhole(workspace))) return false;
    try {
      if (workspace !== this.#workspace) await workspace.adopt(from);
      if (this.#settled.commit !== from || this.#settled.at !== this.#clock) {
        removeGitLocks(workspace);
        workspace.touch();
        await workspace.putBack(from);
        await writeSharedRecord(this.context.runDir, workspace);
      }
      await workspace.track();
      return true;
    } catch (error) {
      if (error instanceof UserError || codeOf(error) !== undefined) return false;
      throw error;
    }
  }
}

async function isPrepared(workspace: Workspace, preparer: Preparer): Promise<boolean> {
  return !(await workspace.isUndone()) && !(await preparer.isStale());
}

export async function readSharedRecord(runDir: string): Promise<SharedRecord | null> {
  try {
    return JSON.parse(await readFile(join(runDir, RECORD_FILE), 'utf8')) as SharedRecord;
  } catch {
    return null;
  }
}

function writeSharedRecord(runDir: string, { dir, layer, done }: Workspace): Promise<void> {
  const record: SharedRecord = { folder: basename(dir), layer, done: [...done] };
  return writeAtomic(join(runDir, RECORD_FILE), JSON.stringify(record));
}

/** Never used twice, because the git of a runner that was killed may still be writing to the last one. */
export function newFolderName(): string {
  return randomBytes(4).toString('hex');
}

async function isWhole({ root, buildDir }: Workspace): Promise<boolean> {
  return (await Promise.all([root, join(root, '.git'), buildDir].map(isOwnFolder))).every(Boolean);
}

/** A step that was killed inside git leaves locks that would fail the next step's git. */
function removeGitLocks({ root }: Workspace): void {
  walkFolder(root, '.git', (path, stats) => {
    if (path.endsWith('.lock') && !stats.isDirectory()) unlinkSync(hostPath(root, path));
    return path !== '.git/objects';
  });
}

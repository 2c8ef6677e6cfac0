import { randomUUID } from 'node:crypto';
import { mkdir, readFile, readdir, rename, stat, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fromBytePath } from '../../git/index.js';
import { type Environment, codeOf, messageOf } from '../../system/index.js';
import { KeyedLock } from '../keyed-lock.js';
import { removeFolder } from '../remove-folder.js';
import { type CacheManifest, type FolderChanges, restoreFiles, saveFiles, watchFolder } from './copy-build.js';

const MANIFEST = 'manifest.json';

/** Starts the name of an entry that is still being written. */
const PARTIAL = 'partial-';

const DAY_MS = 24 * 60 * 60 * 1000;

const MOST_DAYS = 14;

const MOST_BYTES = 10 * 1024 ** 3;

/**
 * Who may use what is built. A build may read files that are not among its inputs, so one that was made from the
 * work of a step serves only that run.
 */
export type CacheScope = 'repository' | 'run';

interface CacheRequest {
  key: string;
  scope: CacheScope;
  /** The folder that holds the clone (`workspace`) and `$BUILD_DIR` (`build`). No step has run there. */
  dir: string;
  build(): Promise<void>;
  isComplete(): Promise<boolean>;
  say(text: string): void;
  signal: AbortSignal;
}

/** What commands left in their sandboxes. An entry appears whole, by a rename, and is only ever copied. */
export class BuildCache {
  readonly #lock = new KeyedLock();
  /** Keys whose builds turned out not to be cacheable. Sandboxes need not wait for each other to build these. */
  readonly #uncacheable = new Set<string>();

  constructor(
    private readonly dir: string,
    private readonly runId: string,
    private readonly env: Environment,
  ) {}

  /** Copies the result in, or builds it and keeps a copy. */
  async provide(wanted: CacheRequest): Promise<void> {
    const { key, signal } = wanted;
    if (await this.restore(wanted)) return;
    const provided = await this.#lock.take(key, signal, async () => {
      if (this.#uncacheable.has(key)) return false;
      if (await this.restore(wanted)) return true;
      const changes = await watchFolder(wanted.dir, () => wanted.build());
      const obstacle = await this.#save(wanted, changes);
      if (obstacle !== null) {
        this.#uncacheable.add(key);
        wanted.say(`not cached, because ${obstacle}`);
      }
      return true;
    });
    if (!provided) await wanted.build();
  }

  #entry(key: string, scope: CacheScope): string {
    return join(this.dir, scope === 'run' ? `${key}-${this.runId}` : key);
  }

  /** Copies the result in, if the cache has it. */
  async restore(wanted: CacheRequest): Promise<boolean> {
    for (const entry of [this.#entry(wanted.key, 'repository'), this.#entry(wanted.key, 'run')]) {
      const text = await readFile(join(entry, MANIFEST), 'utf8').catch(() => null);
      if (text === null) continue;
      await utimes(entry, new Date(), new Date()).catch(() => undefined);
      try {
        if (!(await restoreFiles(entry, wanted.dir, JSON.parse(text) as CacheManifest))) continue;
      } catch (error) {
        if (codeOf(error) === undefined && !(error instanceof SyntaxError)) throw error;
        // It is damaged, or being removed. Make way for a new one.
        await removeFolder(entry, this.env);
        continue;
      }
      if (!(await wanted.isComplete())) continue;
      wanted.say('cached');
      return true;
    }
    return false;
  }

  /** Resolves to why it was not saved, or null. */
  async #save({ key, scope, dir }: CacheRequest, changes: FolderChanges): Promise<string | null> {
    // A copy of such a file would overwrite what steps have done to it since.
    const edited = [...changes.replaced, ...changes.removed].find((path) => path.startsWith('workspace/'));
    if (edited !== undefined) return `it changed ${fromBytePath(edited).replace('workspace/', '')} in the workspace`;
    const partial = join(this.dir, `${PARTIAL}${randomUUID()}`);
    try {
      await mkdir(partial, { recursive: true, mode: 0o700 });
      await writeFile(join(partial, MANIFEST), JSON.stringify(await saveFiles(dir, partial, changes)));
      await rename(partial, this.#entry(key, scope));
      return null;
    } catch (error) {
      if (codeOf(error) === undefined) throw error;
      await removeFolder(partial, this.env);
      // Another run was first.
      return codeOf(error) === 'ENOTEMPTY' ? null : `the cache cannot be written (${messageOf(error)})`;
    }
  }
}

export function buildCacheDir(stateDir: string): string {
  return join(stateDir, 'prepared');
}

/** Removes entries that have long been unused, then the least recently used until the rest fit. The newest stays. */
export async function pruneBuildCache(dir: string, env: Environment, mostBytes = MOST_BYTES): Promise<void> {
  const entries = await Promise.all(
    (await readdir(dir).catch(() => [])).map(async (name) => {
      const usedAt = (await stat(join(dir, name)).catch(() => null))?.mtimeMs ?? 0;
      return { name, days: (Date.now() - usedAt) / DAY_MS };
    }),
  );
  let total = 0;
  for (const [i, { name, days }] of entries.sort((a, b) => a.days - b.days).entries()) {
    const manifest = await readFile(join(dir, name, MANIFEST), 'utf8').catch(() => '');
    const bytes = Number(/"bytes":(\d+)/.exec(manifest)?.[1] ?? 0);
    const tooOld = days > (name.startsWith(PARTIAL) ? 1 : MOST_DAYS);
    if (tooOld || (i > 0 && total + bytes > mostBytes)) await removeFolder(join(dir, name), env);
    else total += bytes;
  }
}

import { randomUUID } from 'node:crypto';
import { mkdir, readFile, rename, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fromBytePath } from '../../git/work/byte-paths.js';
import type { Environment } from '../../system/environment.js';
import { codeOf, messageOf } from '../../system/errors.js';
import { type Manifest, restoreFiles, saveFiles } from './copy-build.js';
import { MANIFEST, PARTIAL } from './prune-build-cache.js';
import { removeFolder } from './remove-folder.js';
import { Turns } from './turns.js';
import { type Changes, watchFolder } from './watch-folder.js';

/**
 * Who may use what is built. A build may read files that are not among its inputs, so one that was made from the
 * work of a step serves only that run.
 */
export type CacheScope = 'repository' | 'run';

export interface Wanted {
  key: string;
  scope: CacheScope;
  /** Holds `workspace` and `build`. No step has run there. */
  dir: string;
  build(): Promise<void>;
  isComplete(): Promise<boolean>;
  say(text: string): void;
  signal: AbortSignal;
}

/** What commands left in their sandboxes. An entry appears whole, by a rename, and is only ever copied. */
export class BuildCache {
  readonly #turns = new Turns();
  /** Keys that proved not to be cacheable, so that sandboxes need not queue for them. */
  readonly #uncacheable = new Set<string>();

  constructor(
    private readonly dir: string,
    private readonly runId: string,
    private readonly env: Environment,
  ) {}

  /** Copies the result in, or builds it and keeps a copy. */
  async provide(wanted: Wanted): Promise<void> {
    const { key, signal } = wanted;
    if (await this.#restore(wanted)) return;
    const provided = await this.#turns.take(key, signal, async () => {
      if (this.#uncacheable.has(key)) return false;
      if (await this.#restore(wanted)) return true;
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

  async #restore(wanted: Wanted): Promise<boolean> {
    for (const entry of [this.#entry(wanted.key, 'repository'), this.#entry(wanted.key, 'run')]) {
      const text = await readFile(join(entry, MANIFEST), 'utf8').catch(() => null);
      if (text === null) continue;
      await utimes(entry, new Date(), new Date()).catch(() => undefined);
      try {
        if (!(await restoreFiles(entry, wanted.dir, JSON.parse(text) as Manifest))) continue;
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
  async #save({ key, scope, dir }: Wanted, changes: Changes): Promise<string | null> {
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

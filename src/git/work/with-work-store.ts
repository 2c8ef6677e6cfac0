import { mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Clone } from '../find-clone.js';
import { type WorkStore, openWorkStore } from './open-work-store.js';

/** Lends a store in a new folder under `parent`. */
export async function withWorkStore<T>(
  clone: Clone,
  parent: string,
  use: (store: WorkStore) => Promise<T>,
): Promise<T> {
  const dir = await mkdtemp(join(parent, 'git-'));
  try {
    return await use(await openWorkStore(clone, dir));
  } finally {
    await rm(dir, { recursive: true, force: true });
  }
}

import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Repository } from './open-repository.js';

/** Lends the path of a private index file, and removes the file afterwards. */
export async function withIndex<T>(repo: Repository, use: (indexFile: string) => Promise<T>): Promise<T> {
  const indexFile = join(repo.storeDir, `index-${randomUUID()}`);
  try {
    return await use(indexFile);
  } finally {
    await Promise.all([indexFile, `${indexFile}.lock`].map((path) => rm(path, { force: true })));
  }
}

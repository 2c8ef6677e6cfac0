import { createHash, randomUUID } from 'node:crypto';
import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import type { Clone } from '../find-clone.js';

export type ObjectType = 'blob' | 'tree' | 'commit';

/**
 * Whether the runner may write loose objects and refs itself, which takes a fraction of the time that git takes to
 * start. A shared repository has rules for permissions, and newer formats need more than one file: git writes those.
 */
export function isPlain({ settings }: Pick<Clone, 'settings'>): boolean {
  return !settings.some(([key]) => /^(core\.sharedrepository|extensions\.(refstorage|compatobjectformat))$/.test(key));
}

/** Writes a loose object, and answers with its id. */
export function writeObject({ objectFormat, objectsDir }: Clone, type: ObjectType, content: Buffer): string {
  const object = Buffer.concat([Buffer.from(`${type} ${content.length}\0`), content]);
  const id = createHash(objectFormat).update(object).digest('hex');
  const folder = join(objectsDir, id.slice(0, 2));
  // `git prune` knows this name, should a kill leave the file behind.
  const temporary = join(folder, `tmp_obj_${randomUUID()}`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(temporary, deflateSync(object), { mode: 0o444 });
  renameSync(temporary, join(folder, id.slice(2)));
  return id;
}

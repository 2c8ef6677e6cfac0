import { createHash, randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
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

export function objectId(objectFormat: string, type: ObjectType, content: Buffer): string {
  return createHash(objectFormat).update(headerOf(type, content)).update(content).digest('hex');
}

export function loosePath({ objectsDir }: Clone, id: string): string {
  return join(objectsDir, id.slice(0, 2), id.slice(2));
}

/** Writes a loose object, and answers with its id. Null if it cannot: git may have it in a pack, or else says why. */
export function writeObject(clone: Clone, type: ObjectType, content: Buffer): string | null {
  const id = objectId(clone.objectFormat, type, content);
  const path = loosePath(clone, id);
  // `git prune` knows this name, should a kill leave the file behind.
  const temporary = join(dirname(path), `tmp_obj_${randomUUID()}`);
  try {
    // The user's own history may need one that is there, and a new copy might not survive a power cut.
    if (existsSync(path)) utimesSync(path, new Date(), new Date());
    else {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(temporary, deflateSync(Buffer.concat([headerOf(type, content), content])), { mode: 0o444 });
      renameSync(temporary, path);
    }
    return id;
  } catch {
    if (existsSync(temporary)) rmSync(temporary);
    return null;
  }
}

function headerOf(type: ObjectType, content: Buffer): Buffer {
  return Buffer.from(`${type} ${content.length}\0`);
}

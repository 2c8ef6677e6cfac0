import { randomUUID } from 'node:crypto';
import type { Clone } from '../find-clone.js';
import type { WorkStore } from './open-work-store.js';

/** A commit that holds only `files`, and has `commits` as its parents so that they travel with it. No two are alike. */
export async function packParcel(
  store: WorkStore,
  files: Record<string, string>,
  commits: readonly string[],
): Promise<string> {
  const entries = Object.entries(files).map(
    async ([name, text]) => `100644 blob ${await store.write('blob', Buffer.from(text))}\t${name}\n`,
  );
  const tree = await store.git.text(['mktree'], { input: (await Promise.all(entries)).join('') });
  return store.commit(tree, commits, `Keep a drive run\n\n${randomUUID()}`);
}

export async function readFromParcel({ git }: Clone, parcel: string, name: string): Promise<string> {
  return (await git.run(['cat-file', 'blob', `${parcel}:${name}`])).stdout.toString('utf8');
}

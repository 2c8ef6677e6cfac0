// GitHub refuses some tokens any ref whose history has outdated workflow files. It does not look inside a bundle.
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Remote } from '../change/target.js';
import type { Clone } from '../clone.js';
import { fetchIntoClone } from '../remote/fetch-into-clone.js';
import type { Repository } from '../repository.js';
import { readBundle, writeBundle } from './bundles.js';
import { keepCommit } from './work-refs.js';
import { withWorkStore } from './work-store.js';

const BUNDLE_FILE = 'work.bundle';

interface Place {
  /** For temporary files. */
  dir: string;
  /** The local ref that keeps the history. */
  ref: string;
}

/** A commit with no parent. It has the files of `commit`, and a bundle of all that `commit` adds to `base`. */
export function packHistory(clone: Clone, commit: string, base: string, { dir, ref }: Place): Promise<string> {
  return withWorkStore(clone, dir, async (store) => {
    const path = join(store.dir, BUNDLE_FILE);
    await writeBundle(clone, path, { base, head: commit, ref });
    const bundle = `100644 blob ${await store.writeBlob(await readFile(path))}\t${BUNDLE_FILE}`;
    const input = `${await store.git.text(['ls-tree', commit])}\n${bundle}\n`;
    return store.commit(await store.git.text(['mktree'], { input }), [], 'Keep a drive run, with its work in a bundle');
  });
}

/** Brings back the history that `packHistory` put into `commit`. Any other commit is left as it is. */
export async function unpackHistory(
  source: { repo: Repository; clone: Clone },
  remote: Remote,
  commit: string,
  { dir, ref }: Place,
): Promise<void> {
  const { clone } = source;
  if ((await clone.git.text(['ls-tree', '--full-tree', commit, BUNDLE_FILE])) === '') return;
  const { stdout: bundle } = await clone.git.run(['cat-file', 'blob', `${commit}:${BUNDLE_FILE}`]);
  const header = bundle.toString('utf8', 0, bundle.indexOf('\n\n'));
  const head = /^[\da-f]{40,64}/m.exec(header)?.[0] ?? '';
  const needed = header.match(/(?<=^-)[\da-f]{40,64}/gm) ?? [];
  for (const each of needed) {
    if ((await clone.git.commit(each)) === null) await fetchIntoClone(source, remote, { ref: each, keepAs: ref });
  }
  await withWorkStore(clone, dir, async (store) => {
    const path = join(store.dir, BUNDLE_FILE);
    await writeFile(path, bundle);
    await readBundle(clone, path, needed[0] ?? head, head);
  });
  await keepCommit(clone, ref, head);
}

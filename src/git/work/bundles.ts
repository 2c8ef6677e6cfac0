import { readFile } from 'node:fs/promises';
import { UserError } from '../../system/index.js';
import type { Clone } from '../clone.js';
import { keepCommit } from './work-refs.js';

/** Writes what `head` adds to `base`, under the name `ref`. They must differ: git makes no empty bundle. */
export async function writeBundle(
  clone: Clone,
  path: string,
  { base, head, ref }: { base: string; head: string; ref: string },
): Promise<void> {
  await keepCommit(clone, ref, head);
  await clone.git.run(['bundle', 'create', '--quiet', path, ref, `^${base}`]);
}

/**
 * Adds a bundle's objects to the repository, if they pass fsck and hold all of `head`. It sets no ref. The pack goes
 * straight to `index-pack`, because before 2.46 a fetch from a bundle ignores `transfer.fsckObjects`.
 */
export async function readBundle({ git }: Clone, path: string, base: string, head: string): Promise<void> {
  const content = await readFile(path);
  const end = content.indexOf('\n\n');
  const [signature = '', ...lines] = content.toString('utf8', 0, Math.max(0, end)).split('\n');
  if (!/^# v[23] git bundle$/.test(signature)) throw new UserError('it is not a git bundle');
  if (!lines.some((line) => line.startsWith(`${head} `))) throw new UserError(`the bundle does not hold ${head}`);
  await git.run(['index-pack', '--strict', '--fix-thin', '--stdin'], { input: content.subarray(end + 2) });
  await git.run(['rev-list', '--quiet', '--objects', `${head}^{commit}`, `^${base}`, '--']);
}

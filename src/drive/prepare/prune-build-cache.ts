import { readFile, readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Environment } from '../../system/environment.js';
import { removeFolder } from './remove-folder.js';

export const MANIFEST = 'manifest.json';
/** Starts the name of an entry that is still being written. */
export const PARTIAL = 'partial-';

const DAY_MS = 24 * 60 * 60 * 1000;
const MOST_DAYS = 14;
const MOST_BYTES = 10 * 1024 ** 3;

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

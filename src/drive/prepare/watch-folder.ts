import type { Stats } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import type { BytePath } from '../../git/work/byte-paths.js';
import { CLOCK_STEP_MS, stampText, walkFolder } from '../../git/work/file-stamps.js';

export interface Changes {
  /** New or changed, a folder before its content. */
  written: Map<BytePath, Stats>;
  /** Those of `written` that were there before. */
  replaced: BytePath[];
  removed: BytePath[];
}

/** Even `git status` writes it. */
const INDEX = 'workspace/.git/index';

/** All that `work` does under `dir`, ignored files included. */
export async function watchFolder(dir: string, work: () => Promise<void>): Promise<Changes> {
  const before = listAll(dir);
  await delay(CLOCK_STEP_MS);
  await work();
  const after = listAll(dir);
  const stamp = (stats?: Stats): string => (stats?.isDirectory() ? `${stats.mode}` : stats ? stampText(stats) : '');
  const written = new Map([...after].filter(([path, stats]) => stamp(stats) !== stamp(before.get(path))));
  return {
    written,
    replaced: [...written.keys()].filter((path) => before.has(path)),
    removed: [...before.keys()].filter((path) => !after.has(path)),
  };
}

function listAll(dir: string): Map<BytePath, Stats> {
  const found = new Map<BytePath, Stats>();
  walkFolder(dir, '', (path, stats) => {
    if (path !== INDEX && (stats.isFile() || stats.isDirectory() || stats.isSymbolicLink())) found.set(path, stats);
    return true;
  });
  return found;
}

import { existsSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { devNull } from 'node:os';
import { dirname, join } from 'node:path';
import type { Clone } from '../find-clone.js';
import type { Git } from '../git.js';
import { isPlain, loosePath } from './write-object.js';

export const WORK_REFS = 'refs/review-swarm/work/';

/** A label is `NAME` or `KIND/NAME`, where the name may be any text. */
export function workRef(runId: string, label: string): string {
  const escape = (text: string): string =>
    text.replace(/[^\w-]/gu, (character) => Buffer.from(character).toString('hex').replace(/../g, '%$&'));
  return `${WORK_REFS}${escape(runId)}/${escape(label).replace('%2f', '/')}`;
}

/** Only the process that owns the run writes its refs, so a lock on one was left by a process that was killed. */
export async function keepCommit(clone: Clone, ref: string, commit: string): Promise<void> {
  const path = join(clone.commonDir, ref);
  await rm(`${path}.lock`, { force: true });
  // A ref to a missing commit would break the user's `git gc` and `git fetch`. Only git can look into packs.
  const isKnown = isPlain(clone) && existsSync(loosePath(clone, commit));
  // Git's own steps for a loose ref. If `git gc` gets in the way of one, git is asked after all.
  if (isKnown && (await writeLoose(path, commit))) return;
  await quietGit(clone).run(['update-ref', '--no-deref', ref, commit]);
}

/** Changes refs with no hook and no log. */
export function quietGit({ git }: Clone): Git {
  return git.configured([
    ['core.hooksPath', devNull],
    ['core.logAllRefUpdates', 'false'],
  ]);
}

async function writeLoose(path: string, commit: string): Promise<boolean> {
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(`${path}.lock`, `${commit}\n`, { flag: 'wx' });
    await rename(`${path}.lock`, path);
    return true;
  } catch {
    await rm(`${path}.lock`, { force: true });
    return false;
  }
}

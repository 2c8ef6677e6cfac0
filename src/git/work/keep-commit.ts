import { rm } from 'node:fs/promises';
import { devNull } from 'node:os';
import { join } from 'node:path';
import type { Clone } from '../find-clone.js';

/** Any label makes a valid name, and no two make the same. */
export function workRef(runId: string, label: string): string {
  const escape = (text: string): string =>
    text.replace(/[^\w-]/gu, (character) => Buffer.from(character).toString('hex').replace(/../g, '%$&'));
  return `refs/review-swarm/work/${escape(runId)}/${escape(label)}`;
}

/** Only the process that owns the run writes its refs, so a lock on one was left by a process that was killed. */
export async function keepCommit(clone: Clone, ref: string, commit: string): Promise<void> {
  await rm(join(clone.commonDir, `${ref}.lock`), { force: true });
  const git = clone.git.configured([
    ['core.hooksPath', devNull],
    ['core.logAllRefUpdates', 'false'],
  ]);
  await git.run(['update-ref', '--no-deref', ref, commit]);
}

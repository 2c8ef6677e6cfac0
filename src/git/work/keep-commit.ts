import { rm } from 'node:fs/promises';
import { devNull } from 'node:os';
import { join } from 'node:path';
import type { Clone } from '../find-clone.js';

/** A label is `NAME` or `KIND/NAME`, where the name may be any text. */
export function workRef(runId: string, label: string): string {
  const escape = (text: string): string =>
    text.replace(/[^\w-]/gu, (character) => Buffer.from(character).toString('hex').replace(/../g, '%$&'));
  return `refs/review-swarm/work/${escape(runId)}/${escape(label).replace('%2f', '/')}`;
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

import { rm } from 'node:fs/promises';
import { devNull } from 'node:os';
import { join } from 'node:path';
import type { Clone } from '../clone.js';
import type { Git } from '../git.js';

const WORK_REFS = 'refs/review-swarm/work/';

export interface KeptCommit {
  ref: string;
  /** The parts of the ref's name, as `workRef` has written them. */
  runId: string;
  label: string;
  commit: string;
}

/** A label is `NAME` or `KIND/NAME`, where the name may be any text. */
export function workRef(runId: string, label: string): string {
  const escape = (text: string): string =>
    text.replace(/[^\w-]/gu, (character) => Buffer.from(character).toString('hex').replace(/../g, '%$&'));
  return `${WORK_REFS}${escape(runId)}/${escape(label).replace('%2f', '/')}`;
}

/** Points `ref` at `commit`, so that git's garbage collection leaves the commit alone. */
export async function keepCommit(clone: Clone, ref: string, commit: string): Promise<void> {
  // Only the process that owns the run writes its refs, so a lock on one was left by a process that was killed.
  await rm(`${join(clone.commonDir, ref)}.lock`, { force: true });
  await quietGit(clone).run(['update-ref', '--no-deref', ref, commit]);
}

export async function listKeptCommits({ git }: Clone): Promise<KeptCommit[]> {
  const listing = await git.text(['for-each-ref', '--format=%(objectname) %(refname)', WORK_REFS]);
  return [...listing.matchAll(/^(\w+) (.+)$/gm)].map(([, commit = '', ref = '']) => {
    const [runId = '', ...label] = ref.slice(WORK_REFS.length).split('/');
    return { ref, runId, label: label.join('/'), commit };
  });
}

export async function dropKeptCommits(clone: Clone, kept: readonly KeptCommit[]): Promise<void> {
  if (kept.length === 0) return;
  const input = kept.map(({ ref }) => `delete ${ref}\n`).join('');
  await quietGit(clone).run(['update-ref', '--no-deref', '--stdin'], { input });
}

/** Changes refs with no hook and no log. */
function quietGit({ git }: Clone): Git {
  return git.configured([
    ['core.hooksPath', devNull],
    ['core.logAllRefUpdates', 'false'],
  ]);
}

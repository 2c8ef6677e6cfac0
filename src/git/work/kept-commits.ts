import type { Clone } from '../find-clone.js';
import { WORK_REFS, quietGit } from './keep-commit.js';

export interface KeptCommit {
  ref: string;
  /** The parts of the ref's name, as `workRef` has written them. */
  runId: string;
  label: string;
  commit: string;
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

import { existsSync } from 'node:fs';
import { type KeptCommit, dropKeptCommits, keepCommit, listKeptCommits, workRef } from '../../git/work/work-refs.js';
import type { DriveProject } from './open-project.js';

/** Ids of runs and of `drive prepare`. An exported run has no folder here, and its refs are what the user fetched. */
const MADE_HERE = /^(\d{8}-\d{6}|prepare)-/;

/**
 * Drops the refs of runs that were deleted, and all but the result of those in `results`, which cannot go on. A delivery
 * always stays: the user was told that the work is there.
 */
export async function pruneWorkRefs(
  { clone, runs }: DriveProject,
  results: ReadonlyMap<string, string>,
): Promise<void> {
  const kept = (await listKeptCommits(clone)).filter(({ label }) => label !== 'delivery');
  const isDeleted = ({ runId }: KeptCommit): boolean => MADE_HERE.test(runId) && !existsSync(runs.dirOf(runId));
  const dropped = kept.filter(isDeleted);
  for (const [id, result] of results) {
    const others = kept.filter(({ runId, label }) => runId === id && label !== 'result');
    if (others.length === 0 || (await clone.git.commit(result)) === null) continue;
    // Until now, only the base's ref or that of a fetched run may have held it.
    await keepCommit(clone, workRef(id, 'result'), result);
    dropped.push(...others);
  }
  await dropKeptCommits(clone, dropped);
}

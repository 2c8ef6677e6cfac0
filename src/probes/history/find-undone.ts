import { type ChangedFile, type Hunk, basePath } from '../../git/change.js';
import type { PastEdit } from '../../git/history/read-patches.js';
import { type PastCommit, recentHistory } from '../../git/history/recent-history.js';
import type { ProbeContext } from '../probe.js';
import { editsByPath, filePasts } from './file-pasts.js';
import { isSignificantPath } from './significant-lines.js';
import { effectsOf, undoingOf } from './weigh-undoing.js';

/** A file in which the change undoes what a commit did. */
export interface Undoing {
  file: ChangedFile;
  hunk: Hunk | undefined;
  /** Whether the file goes back, byte for byte, to an earlier version. */
  exact: boolean;
}

/** The recent commits that the change undoes in at least one file, newest first. */
export async function findUndone(context: ProbeContext): Promise<Map<PastCommit, Undoing[]>> {
  const { repo, change } = context;
  const pasts = await filePasts(context);
  if (pasts.length === 0) return new Map();
  const files = change.files.filter(({ path, hunks }) => hunks.length > 0 && isSignificantPath(path));
  const history = await recentHistory(repo, change.baseTip);
  const [commits, landings] = [editsByPath(history.commits, files), editsByPath(history.landings, files)];
  const effects = effectsOf(files);

  const undone = new Map<PastCommit, Undoing[]>();
  for (const { file, steps } of pasts) {
    const effect = effects.get(file);
    if (effect === undefined || effect.growth.size === 0) continue;
    const rewound = rewind(file, [...(commits.get(basePath(file)) ?? []), ...(landings.get(basePath(file)) ?? [])]);
    const hunks = new Map(rewound.map((commit) => [commit, file.hunks[0]]));
    for (const { commit, patch } of steps) {
      const hunk = undoingOf(effect, patch);
      if (hunk !== null) hunks.set(commit, hunk);
    }
    for (const [commit, hunk] of hunks) {
      undone.set(commit, [...(undone.get(commit) ?? []), { file, hunk, exact: rewound.length > 0 }]);
    }
  }
  return new Map([...undone].sort(([a], [b]) => b.time - a.time));
}

/** The commits that lead from the change's version of a file to the base's. None, if that version is new. */
function rewind({ oldOid, newOid }: ChangedFile, edits: readonly PastEdit[]): PastCommit[] {
  const passed = new Set<PastCommit>();
  for (let oid = oldOid; oid !== newOid;) {
    const step = edits.find(({ commit, edit }) => edit.newOid === oid && !passed.has(commit));
    if (step === undefined) return [];
    passed.add(step.commit);
    oid = step.edit.oldOid;
  }
  return [...passed];
}

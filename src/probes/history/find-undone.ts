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
  /** Whether the commit only added lines here, so that nothing is there to be restored. */
  onlyAdded: boolean;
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
    const add = (commit: PastCommit, hunk: Hunk | undefined, onlyAdded = false): void => {
      undone.set(commit, [...(undone.get(commit) ?? []), { file, hunk, exact: rewound.length > 0, onlyAdded }]);
    };
    // Deleting a file takes back its creation. The edits in between are not what is at stake.
    if (file.status === 'deleted') {
      for (const commit of rewound.slice(-1)) add(commit, file.hunks[0]);
      continue;
    }
    const matched = new Set<PastCommit>();
    for (const { commit, patch } of steps) {
      const hunk = undoingOf(effect, patch);
      if (hunk === null) continue;
      matched.add(commit);
      add(
        commit,
        hunk,
        patch.every(({ removed }) => removed.length === 0),
      );
    }
    // A merge is named only if none of the commits that it brought in can be.
    const isNamed = (commit: PastCommit): boolean => matched.size === 0 || history.commits.includes(commit);
    for (const commit of rewound) if (!matched.has(commit) && isNamed(commit)) add(commit, file.hunks[0]);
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

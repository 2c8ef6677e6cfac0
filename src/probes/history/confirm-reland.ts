import { type Commit, basePath } from '../../git/change.js';
import { findAncestors } from '../../git/history/ancestry.js';
import { type Edit, readEdits } from '../../git/history/read-edits.js';
import type { Repository } from '../../git/open-repository.js';
import { readCommitsById } from '../../git/read-commits.js';
import { readFiles } from '../../git/read-tree.js';
import type { ProbeContext } from '../probe.js';
import { type Suspect, noticeUnread } from './find-suspects.js';
import { parseRevert } from './parse-revert.js';
import { readShifts } from './read-shifts.js';
import { type LineShift, countLines, isSignificantPath } from './significant-lines.js';
import { type Reland, type RevertedFile, isReland, measureReland } from './weigh-reland.js';

export interface ConfirmedReland extends Reland {
  revert: Commit;
  /** What the revert undid, as far as its message names it and the history holds it. */
  originals: Commit[];
}

const MOST_ORIGINALS = 10;
const DAY = 24 * 60 * 60;

/** Weighs the change against the whole revert. The cheapest reasons to say no come first. */
export async function confirmReland(
  context: ProbeContext,
  { revert, touched }: Suspect,
): Promise<ConfirmedReland | null> {
  const { repo, change } = context;
  const filesOf = (shifts: ReadonlyMap<Edit, LineShift[]>): RevertedFile[] =>
    [...shifts].map(([edit, each]) => ({ shifts: each, net: touched.get(edit), present: new Map() }));
  // Each further file can only lower the share that is back.
  if (revert.kind === 'revert' && !isReland(measureReland(filesOf(await readShifts(repo, [...touched.keys()])))))
    return null;
  const shifts = await readShifts(repo, revert.edits);
  noticeUnread(
    context,
    revert.edits.filter((edit) => !shifts.has(edit)).map((edit) => ({ revert, edit })),
  );
  if (revert.kind === 'revert' && !isReland(measureReland(filesOf(shifts)))) return null;

  const originals = await findAncestors(repo, revert.cited.slice(0, MOST_ORIGINALS), revert.sha);
  // Whatever its subject says, a commit that undoes only reverts is a re-land.
  if (originals.length > 0 && originals.every(({ message }) => parseRevert(message)?.kind === 'revert')) return null;
  const only = revert.kind === 'part' ? await linesAddedBy(repo, originals) : undefined;

  const pathOf = (edit: Edit): string => basePath(touched.get(edit)?.file ?? { path: edit.path, oldPath: null });
  const [texts, [commit, tip = commit]] = await Promise.all([
    readFiles(repo, change.baseTip, revert.edits.map(pathOf)),
    readCommitsById(repo, [revert.sha, change.baseTip]),
  ]);
  const files = revert.edits.map((edit): RevertedFile => {
    const text = texts.get(pathOf(edit));
    const present = countLines(typeof text === 'object' ? text : []);
    return { shifts: shifts.get(edit) ?? [], net: touched.get(edit), present };
  });
  const reland = measureReland(files, only);
  if (!commit || !tip || !isReland(reland, (tip.time - commit.time) / DAY)) return null;
  return { ...reland, revert: commit, originals };
}

async function linesAddedBy(repo: Repository, commits: readonly Commit[]): Promise<Set<string>> {
  const edits = [...(await readEdits(repo, commits)).values()].flat().filter(({ path }) => isSignificantPath(path));
  const shifts = [...(await readShifts(repo, edits)).values()].flat();
  return new Set(shifts.filter(([, before, after]) => after > before).map(([key]) => key));
}

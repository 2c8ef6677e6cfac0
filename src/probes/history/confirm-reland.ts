import type { Commit } from '../../git/change.js';
import { findAncestors } from '../../git/history/ancestry.js';
import { readEdits } from '../../git/history/read-edits.js';
import type { Repository } from '../../git/open-repository.js';
import { readCommitsById } from '../../git/read-commits.js';
import { readFiles } from '../../git/read-tree.js';
import { basePath } from '../../git/change.js';
import type { ProbeContext } from '../probe.js';
import type { Suspect } from './find-suspects.js';
import { parseRevert } from './parse-revert.js';
import { readShifts } from './read-shifts.js';
import { countLines, isSignificantPath } from './significant-lines.js';
import { type Reland, type RevertedFile, isReland, weighReland } from './weigh-reland.js';

export interface ConfirmedReland extends Reland {
  revert: Commit;
  /** What the revert undid, as far as its message names it and the history holds it. */
  originals: Commit[];
}

const MOST_ORIGINALS = 10;

/** Weighs the change against the whole revert. The cheapest reasons to say no come first. */
export async function confirmReland(context: ProbeContext, suspect: Suspect): Promise<ConfirmedReland | null> {
  const { repo, change } = context;
  const { sha, kind, cited, edits } = suspect.revert;
  const everyLine = (): boolean => true;
  const shifts = await readShifts(repo, edits);
  const files = edits.map((edit) => ({ edit, shifts: shifts.get(edit) ?? [], net: suspect.touched.get(edit) }));
  const atBest = files.map((file): RevertedFile => ({ ...file, present: new Map() }));
  if (kind === 'revert' && !isReland(weighReland(atBest, everyLine))) return null;

  const originals = await findAncestors(repo, cited.slice(0, MOST_ORIGINALS), sha);
  // Whatever its subject says, a commit that undoes only reverts is a re-land.
  if (originals.length > 0 && originals.every(({ message }) => parseRevert(message)?.kind === 'revert')) return null;
  const undone = kind === 'part' ? await linesAddedBy(repo, originals) : null;

  const pathOf = ({ edit, net }: (typeof files)[number]): string => (net ? basePath(net.file) : edit.path);
  const texts = await readFiles(repo, change.baseTip, files.map(pathOf));
  const now = files.map((file): RevertedFile => {
    const text = texts.get(pathOf(file));
    return { ...file, present: countLines(typeof text === 'object' ? text : []) };
  });
  const reland = weighReland(now, undone ? (key) => undone.has(key) : everyLine);
  const [revert] = isReland(reland) ? await readCommitsById(repo, [sha]) : [];
  return revert ? { ...reland, revert, originals } : null;
}

async function linesAddedBy(repo: Repository, commits: readonly Commit[]): Promise<Set<string>> {
  const edits = [...(await readEdits(repo, commits)).values()].flat().filter(({ path }) => isSignificantPath(path));
  const shifts = [...(await readShifts(repo, edits)).values()].flat();
  return new Set(shifts.filter(([, before, after]) => after > before).map(([key]) => key));
}

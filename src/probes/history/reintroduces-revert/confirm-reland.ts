import {
  type Commit,
  type Edit,
  type Line,
  type Repository,
  basePath,
  findAncestors,
  isSourcePath,
  isTestPath,
  readCommitsById,
  readEdits,
  readFiles,
} from '../../../git/index.js';
import type { ProbeContext } from '../../probe.js';
import { parseRevert } from '../parse-revert.js';
import { IMPORT, type LineShift, countLines, isSignificantPath } from '../significant-lines.js';
import { type Suspect, noticeUnread } from './find-suspects.js';
import { type NetLines, readShifts } from './line-shifts.js';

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

/** One file that a revert edited. */
interface RevertedFile {
  shifts: readonly LineShift[];
  /** How often each line is in the file on the base branch now. */
  present: ReadonlyMap<string, number>;
  /** Set if the change adds lines to it that the revert took out. */
  net: NetLines | undefined;
}

interface RestoredLine extends Line {
  path: string;
  key: string;
  weight: number;
}

/** How much of a revert a change undoes. */
interface Reland {
  /** The most telling first. */
  restored: RestoredLine[];
  /** How many lines the revert took out. */
  lines: number;
  /** The weight of those lines; of the ones that the change adds; and of the ones that were back before it. */
  takenOut: number;
  broughtBack: number;
  alreadyBack: number;
  /** Whether the change also removes lines that the revert had put in their place. */
  swaps: boolean;
}

const COMMENT = /^(\/\/|\/\*|\*|#(?!define|if|\[)|--|<!--)/;
/** A line of this many characters is as telling as one line can be. */
const FULL_LENGTH = 24;

/** With `only`, the revert's other lines do not count. */
export function measureReland(files: readonly RevertedFile[], only?: ReadonlySet<string>): Reland {
  // What the revert moved from one file to another was not taken out.
  const putBack = new Set(
    files.flatMap(({ shifts }) => shifts.filter(([, from, to]) => to > from).map(([key]) => key)),
  );
  const reland: Reland = { restored: [], lines: 0, takenOut: 0, broughtBack: 0, alreadyBack: 0, swaps: false };
  for (const { shifts, present, net } of files) {
    for (const [key, before, after] of shifts) {
      if (after > before && net?.removed.has(key)) reland.swaps = true;
      if (after > before || putBack.has(key) || only?.has(key) === false) continue;
      const weight = weightOf(key, after);
      const line = net?.added.get(key);
      reland.lines++;
      reland.takenOut += weight;
      if ((present.get(key) ?? 0) >= before) reland.alreadyBack += weight;
      else if (net && line) {
        reland.broughtBack += weight;
        reland.restored.push({ ...line, path: net.file.path, key, weight });
      }
    }
  }
  reland.restored.sort((a, b) => tellingness(b) - tellingness(a));
  return reland;
}

/** The less there is to go by, the more of it has to be back. */
export function isReland({ restored, takenOut, broughtBack, alreadyBack, swaps }: Reland, daysSince = 0): boolean {
  if (restored.length === 0 || alreadyBack > takenOut * 0.6) return false;
  const share = broughtBack / takenOut;
  const substance = restored.reduce((sum, line) => sum + (IMPORT.test(line.text) ? 0 : line.weight), 0);
  if (substance >= 20) return share >= 0.15;
  if (substance >= 4.5 && swaps) return share >= 0.2;
  if (substance >= 2.5) return share >= 0.3;
  // Given time, a line or two are written again by chance.
  if (daysSince > 365 && !swaps) return false;
  if (substance >= 1.5 && share >= 0.6) return true;
  return share >= 0.9 && (swaps ? broughtBack >= 0.3 : substance >= 0.7);
}

/** A short line, or one that the file has several of, is written again by chance. */
function weightOf(key: string, othersInFile: number): number {
  return Math.min(1, key.length / FULL_LENGTH) / (1 + othersInFile);
}

function tellingness({ key, text, path, weight }: RestoredLine): number {
  const isAside = COMMENT.test(key) || IMPORT.test(text);
  const standing = isTestPath(path) ? 0 : isSourcePath(path) ? 2 : 1;
  return (isAside ? 0 : 4) + standing + weight + Math.min(key.length, 80) / 1000;
}

import type { Line } from '../../git/change.js';
import { isSourcePath, isTestPath } from '../../git/file-kinds.js';
import { IMPORT } from './code-lines.js';
import type { NetLines } from './net-lines.js';
import type { LineShift } from './significant-lines.js';

/** One file that a revert edited. */
export interface RevertedFile {
  shifts: readonly LineShift[];
  /** How often each line is in the file on the base branch now. */
  present: ReadonlyMap<string, number>;
  /** Set if the change adds lines to it that the revert took out. */
  net: NetLines | undefined;
}

export interface RestoredLine extends Line {
  path: string;
  key: string;
  weight: number;
}

/** How much of a revert a change undoes. */
export interface Reland {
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

import { type Change, type ChangedFile, type Line, addedLines, removedLines } from '../../git/change.js';
import { countLines, isSignificantPath, significantLine } from './significant-lines.js';

/** The significant lines that a change really adds to one file, and really takes from it. */
export interface NetLines {
  file: ChangedFile;
  /** Where each is first added. */
  added: Map<string, Line>;
  removed: Set<string>;
}

/** A line that the change removes as often as it adds it was moved or reformatted, and counts as neither. */
export function netLines(change: Change): NetLines[] {
  const files = change.files.filter(({ path, hunks }) => hunks.length > 0 && isSignificantPath(path));
  const growths = files.map(growthOf);
  const overall = new Map<string, number>();
  for (const growth of growths) for (const [key, by] of growth) overall.set(key, (overall.get(key) ?? 0) + by);

  return files.map((file, i) => {
    const shifted = (sign: number): string[] =>
      [...(growths[i] ?? [])]
        .filter(([key, by]) => Math.sign(by) === sign && Math.sign(overall.get(key) ?? 0) === sign)
        .map(([key]) => key);
    const wanted = new Set(shifted(1));
    const added = new Map<string, Line>();
    for (const line of addedLines(file)) {
      const key = significantLine(line.text);
      if (key !== null && wanted.delete(key)) added.set(key, line);
    }
    return { file, added, removed: new Set(shifted(-1)) };
  });
}

function growthOf(file: ChangedFile): Map<string, number> {
  const growth = countLines(addedLines(file).map(({ text }) => text));
  for (const [key, count] of countLines(removedLines(file).map(({ text }) => text))) {
    growth.set(key, (growth.get(key) ?? 0) - count);
  }
  return growth;
}

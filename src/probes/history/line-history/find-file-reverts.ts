import type { Repository } from '../../../git/index.js';
import { standingReverts } from '../reintroduces-revert/find-suspects.js';
import { readShifts } from '../reintroduces-revert/line-shifts.js';
import { type LineShift, countLines } from '../significant-lines.js';
import type { LineCommit } from './line-history.js';
import type { LocatedLines } from './locate-lines.js';

/** A commit that edited the file and calls itself a revert. */
export interface FileRevert {
  sha: string;
  /** The file's name at the time. */
  path: string;
  /** Whether the lines that were asked about hold much of what it took out, wherever that was. */
  isAgainst: boolean;
  isBack: LineCommit['isBack'];
}

const MOST_REVERTS = 50;

/** Newest first. This finds what following the lines cannot: a file that was reverted whole, or code that has moved. */
export async function findFileReverts(
  repo: Repository,
  head: string,
  names: ReadonlySet<string>,
  lines: LocatedLines,
): Promise<FileRevert[]> {
  const found = (await standingReverts(repo, head))
    .flatMap(({ sha, edits }) =>
      edits
        .filter(({ path }) => names.has(path))
        .slice(0, 1)
        .map((edit) => ({ sha, edit })),
    )
    .slice(0, MOST_REVERTS);
  const shifts = await readShifts(
    repo,
    found.map(({ edit }) => edit),
  );
  const [before, after] = [countLines(lines.before), countLines(lines.after)];
  const asked = countLines(lines.asked ? lines.after.slice(lines.asked[0] - 1, lines.asked[1]) : []);
  return found.map(({ sha, edit }) => {
    const takenOut = (shifts.get(edit) ?? []).filter(([, from, to]) => to < from);
    const backIn = (counts: ReadonlyMap<string, number>): LineShift[] =>
      takenOut.filter(([key, , to]) => (counts.get(key) ?? 0) > to);
    const isMuch = (some: number): boolean => some * 2 >= takenOut.length;
    const [wasBack, back] = [backIn(before), backIn(after)];
    const here = back.filter(([key]) => asked.has(key)).length;
    const isBack = !isMuch(back.length) ? 'no' : isMuch(wasBack.length) ? 'committed' : 'uncommitted';
    return {
      sha,
      path: edit.path,
      isAgainst: here > 0 && (isMuch(here) || here * 2 >= asked.size),
      isBack: takenOut.length === 0 ? undefined : isBack,
    };
  });
}

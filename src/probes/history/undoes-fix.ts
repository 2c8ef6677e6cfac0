import { type Change, basePath, removedLines } from '../../git/change.js';
import { isSourcePath, isTestPath } from '../../git/file-kinds.js';
import { isAncestor } from '../../git/history/ancestry.js';
import { type PastCommit, recentHistory } from '../../git/history/recent-history.js';
import { readCommitsById } from '../../git/read-commits.js';
import type { Probe } from '../probe.js';
import { isProsePath } from '../prose.js';
import { isFix, isRelease } from './commit-kinds.js';
import { type Undone, describeFix, describeStale } from './describe-undone.js';
import { type Undoing, findUndone } from './find-undone.js';
import { saysRemoval, saysRevert, saysStopgap, sharedWords } from './owns-up.js';
import { parseRevert } from './parse-revert.js';
import { isSignificantPath } from './significant-lines.js';

const MOST_FIXES = 3;
const MOST_COMMITS = 20;
const REWORK_LINES = 20;
const LOCAL_PATH = /(\bpath ?= ?["']|\b(file|link):|=> |-e )\.\.\//;
/** Compiled lists of versions go back and forth with the machine that compiles them. */
const PINS = /(^|\/)(requirements|constraints)[\w./-]*\.txt$/;
const DAY = 24 * 60 * 60;

export const undoesFix: Probe<'recentDays'> = {
  rule: 'history/undoes-fix',
  severity: 'concern',
  summary: 'The change removes a fix and restores what was there, or silently reverts recent work.',
  options: { recentDays: 30 },
  async run(context, { recentDays }) {
    const { repo, change } = context;
    const found = await findUndone(context);
    if (found.size === 0) return [];
    const now = (await recentHistory(repo, change.baseTip)).landings[0]?.time ?? 0;
    const suspects = [...found]
      .filter(([past]) => !isRelease(past.title) && !saysRevert(change, past))
      .flatMap(([past, places]) => {
        const mended = places.filter(({ file }) => isProgram(file.path) && file.status !== 'deleted');
        if (isFix(past.title) && shareOf(past, mended) >= 0.5) return [{ past, places: mended, isFix: true }];
        const paths = places.map(({ file }) => file.path);
        const isSilent = now - past.time <= recentDays * DAY && !saysRemoval(change, past, paths);
        return isSilent && looksStale(past, places) ? [{ past, places, isFix: false }] : [];
      })
      .slice(0, MOST_COMMITS);

    const commits = await readCommitsById(
      repo,
      suspects.map(({ past }) => past.sha),
    );
    const [fixes, stale]: [Undone[], Undone[]] = [[], []];
    for (const [i, { past, places, isFix: mends }] of suspects.entries()) {
      const commit = commits[i];
      // Undoing a revert is the business of `history/reintroduces-revert`, and the first commit is no one's change.
      if (!commit || past.parent === null || (parseRevert(commit.message)?.kind ?? 'reland') !== 'reland') continue;
      // What came after the branch point is not in the change's diff, however alike the lines are.
      if (change.base !== change.baseTip && !(await isAncestor(repo, commit.sha, change.base))) continue;
      const isMeant =
        saysStopgap(change, past) || places.every(dropsLocalPath) || places.every(({ file }) => PINS.test(file.path));
      const excused =
        isMeant || (mends ? mayBeReplaced(places) || isBetterFix(change, places) : isFollowUp(change, past, places));
      (mends && fixes.length < MOST_FIXES ? fixes : stale).push({ commit, title: past.title, places, excused });
    }
    return [...fixes.flatMap(describeFix), ...describeStale(stale)];
  },
};

function isProgram(path: string): boolean {
  return isSignificantPath(path) && !isTestPath(path) && !isProsePath(path);
}

/** In how many of the commit's files it is undone. Its tests and docs count only if it has nothing else. */
function shareOf({ edits }: PastCommit, places: readonly Undoing[]): number {
  const paths = edits.map(({ path }) => path).filter(isSignificantPath);
  const main = paths.some(isProgram) ? paths.filter(isProgram) : paths;
  const undone = new Set(places.map(({ file }) => basePath(file)));
  return main.filter((path) => undone.has(path)).length / main.length;
}

/** A guard that goes while much new code comes to the same file has often taken another form. */
function mayBeReplaced(places: readonly Undoing[]): boolean {
  return places.every(
    ({ file, onlyAdded }) => onlyAdded && file.hunks.reduce((sum, { newCount }) => sum + newCount, 0) > REWORK_LINES,
  );
}

/** A change that is a fix itself, and writes more there than it takes out, is most likely the next try at the same fault. */
function isBetterFix({ title, commits }: Change, places: readonly Undoing[]): boolean {
  const grows = ({ file }: Undoing): boolean =>
    file.hunks.reduce((sum, hunk) => sum + hunk.newCount - hunk.oldCount, 0) > 2;
  return [title, ...commits.map(({ subject }) => subject)].some(isFix) && places.every(grows);
}

/** A dependency that points to a folder beside the repository works on one machine only, and has to go again. */
function dropsLocalPath({ file, onlyAdded }: Undoing): boolean {
  return onlyAdded && !isSourcePath(file.path) && removedLines(file).some(({ text }) => LOCAL_PATH.test(text));
}

/** A stale tree knows nothing of the commit. Work that builds on it, or names its topic, does. */
function isFollowUp(change: Change, past: PastCommit, places: readonly Undoing[]): boolean {
  // Settings go back and forth. Only an old copy of the whole file tells of a stale tree there.
  if (!places.some(({ exact, file }) => exact || isSourcePath(file.path))) return true;
  // A stale tree comes with other work, so without any, one shared word is enough.
  if (shareOf(past, places) === 1) return sharedWords(change, past) >= (change.files.length === places.length ? 1 : 2);
  const undone = new Set(places.map(({ file }) => file));
  const paths = new Set(past.edits.map(({ path }) => path).filter(isProgram));
  return sharedWords(change, past) >= 1 || change.files.some((file) => paths.has(basePath(file)) && !undone.has(file));
}

/** A stale tree holds an old copy of a file, or lacks a commit as a whole. To delete one new file is ordinary work. */
function looksStale(past: PastCommit, places: readonly Undoing[]): boolean {
  return places.some(({ exact, file }) => exact && file.status === 'modified') || shareOf(past, places) === 1;
}

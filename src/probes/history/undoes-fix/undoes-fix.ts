import {
  type Change,
  type ChangedFile,
  type Commit,
  type PastCommit,
  addedLines,
  basePath,
  dayOf,
  isAncestor,
  isSourcePath,
  isTestPath,
  readCommitsById,
  recentHistory,
  removedLines,
} from '../../../git/index.js';
import { clip, listSome, plural, shortSha, stemOf } from '../../../system/index.js';
import { placeOf } from '../../hits.js';
import type { Hit, Probe } from '../../probe.js';
import { isProsePath } from '../../prose.js';
import { isFix, isRelease } from '../commit-kinds.js';
import { reasonOf } from '../parse-revert.js';
import { holdsRevert } from '../reintroduces-revert/find-originals.js';
import { isSignificantPath } from '../significant-lines.js';
import { saysRemoval, saysRevert, saysStopgap, sharedWords } from './author-intent.js';
import { type Undoing, findUndone } from './find-undone.js';

const MOST_FIXES = 3;
const MOST_COMMITS = 20;
const REWORK_LINES = 20;
const LOCAL_PATH = /(\bpath ?= ?["']|\b(file|link):|=> |-e )\.\.\//;
/** Compiled lists of versions go back and forth with the machine that compiles them. */
const PINS = /(^|\/)(requirements|constraints)[\w./-]*\.txt$/;
const DAY = 24 * 60 * 60;

export const undoesFix: Probe<'recentDays'> = {
  rule: 'history/undoes-fix',
  severity: 'note',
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
      if (!commit || past.parent === null || (await holdsRevert(context, commit))) continue;
      // What came after the branch point is not in the change's diff, however alike the lines are.
      if (change.base !== change.baseTip && !(await isAncestor(repo, commit.sha, change.base))) continue;
      const isMeant =
        saysStopgap(change, past) || places.every(dropsLocalPath) || places.every(({ file }) => PINS.test(file.path));
      const excused =
        isMeant ||
        (mends
          ? mayBeReplaced(places) ||
            rewritesItsTests(change, past) ||
            isBetterFix(change, places) ||
            saysRemoval(change, past, [])
          : isFollowUp(change, past, places));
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

/** An author who writes more in the fix's own tests than they take out has seen the fix. */
function rewritesItsTests({ files }: Change, { edits }: PastCommit): boolean {
  const tests = files.filter((file) => isTestPath(file.path) && edits.some(({ path }) => path === basePath(file)));
  return tests.some((file) => removedLines(file).length > 0 && addedLines(file).length > removedLines(file).length);
}

/** A dependency that points to a folder beside the repository works on one machine only, and has to go again. */
function dropsLocalPath({ file, onlyAdded }: Undoing): boolean {
  return onlyAdded && !isSourcePath(file.path) && removedLines(file).some(({ text }) => LOCAL_PATH.test(text));
}

/** A stale tree knows nothing of the commit. Work that builds on it, or names its topic, does. */
function isFollowUp(change: Change, past: PastCommit, places: readonly Undoing[]): boolean {
  // Settings go back and forth. Only an old copy of the whole file tells of a stale tree there.
  if (!places.some(({ exact, file }) => exact || isSourcePath(file.path))) return true;
  // A test's recorded output goes back and forth with the tool that writes it.
  if (places.every(({ file }) => isTestPath(file.path) && !isSourcePath(file.path))) return true;
  if (places.every(({ file }) => isSplit(file, change))) return true;
  // A stale tree comes with other work, so without any, one shared word is enough.
  if (shareOf(past, places) === 1) return sharedWords(change, past) >= (change.files.length === places.length ? 1 : 2);
  const undone = new Set(places.map(({ file }) => file));
  const paths = new Set(past.edits.map(({ path }) => path).filter(isProgram));
  return sharedWords(change, past) >= 1 || change.files.some((file) => paths.has(basePath(file)) && !undone.has(file));
}

/** The file goes, and new ones are named after it. */
function isSplit({ path, status }: ChangedFile, { files }: Change): boolean {
  return status === 'deleted' && files.some((file) => file.status === 'added' && file.path.includes(stemOf(path)));
}

/** A stale tree holds an old copy of a file, or lacks a commit as a whole. To delete one new file is ordinary work. */
function looksStale(past: PastCommit, places: readonly Undoing[]): boolean {
  return places.some(({ exact, file }) => exact && file.status === 'modified') || shareOf(past, places) === 1;
}

interface Undone {
  commit: Commit;
  title: string;
  places: Undoing[];
  /** Whether there are signs that the author knows. */
  excused: boolean;
}

const MESSAGE_LENGTH = 600;
const COMMITS_SHOWN = 8;

function describeFix({ commit, title, places, excused }: Undone): Hit[] {
  const id = shortSha(commit.sha);
  const body = [
    `This change puts ${pathsOf(places)} back to how the code was before ${id} fixed it on ${dayOf(commit)}:`,
    quote(commit),
    `Keep the fix. If it is no longer needed, say why in the description or a commit message, and cite ${id}.`,
  ];
  return hitAt(places, `Undoes the fix "${clip(title, 80)}"`, body, [commit], excused);
}

/** A stale tree has one cause and one cure, however many commits it loses. */
function describeStale(undone: readonly Undone[]): Hit[] {
  const [first] = undone;
  if (first === undefined) return [];
  const lines = undone
    .slice(0, COMMITS_SHOWN)
    .map(
      ({ commit, title, places }) =>
        `- ${shortSha(commit.sha)}, ${dayOf(commit)}: ${clip(title, 120)}, in ${pathsOf(places)}`,
    );
  const body = [
    'This change takes back recent work without saying so, as happens when files are copied from an older checkout:',
    lines.join('\n'),
    ...(undone.length === 1 && reasonOf(first.commit.message) ? [quote(first.commit)] : []),
    'Take these files from the base branch and make your edits again. If the revert is meant, say so, and cite the commit.',
  ];
  const what = undone.length === 1 ? `"${clip(first.title, 80)}"` : plural(undone.length, 'recent commit');
  return hitAt(
    first.places,
    `Silently reverts ${what}`,
    body,
    undone.map(({ commit }) => commit),
    undone.every(({ excused }) => excused),
  );
}

function hitAt(
  places: readonly Undoing[],
  title: string,
  body: string[],
  commits: readonly Commit[],
  excused: boolean,
): Hit[] {
  const shas = commits.map(({ sha }) => sha);
  return places
    .slice(0, 1)
    .map(({ file, hunk }) => ({ title, body: body.join('\n\n'), ...placeOf(file, hunk), commits: shas, excused }));
}

function quote({ subject, message }: Commit): string {
  const reason = reasonOf(message);
  return `> ${clip(subject, 200)}${reason ? `\n>\n> ${clip(reason, MESSAGE_LENGTH)}` : ''}`;
}

function pathsOf(places: readonly Undoing[]): string {
  return listSome(
    places.map(({ file }) => `\`${file.path}\``),
    3,
  );
}

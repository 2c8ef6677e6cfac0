import {
  type Commit,
  type Hunk,
  type Line,
  type Repository,
  addedLines,
  dayOf,
  findMergeOf,
  pullOfMerged,
  readDiff,
  removedLines,
} from '../../../git/index.js';
import { type Redactor, clip, plural } from '../../../system/index.js';
import { reasonOf } from '../parse-revert.js';
import type { LineCommit } from './line-history.js';

export interface FoundCommit extends Pick<LineCommit, 'kind' | 'wrote' | 'isBack' | 'revertedBy'> {
  commit: Commit;
  originals: Commit[];
  where: 'among' | 'beside' | 'elsewhere';
  /** The file's names at the time, and where the lines lay in it, if that is known. */
  edit: { path: string; oldPath: string; places?: Hunk[] };
}

interface Context {
  repo: Repository;
  head: string;
  /** The file's name today. */
  name: string;
  redactor: Redactor;
}

const REASON_LENGTH = { revert: 1200, reland: 600, fix: 600, change: 300 };
const LINE_LENGTH = 160;
const MOST_LINES = { revert: 12, fix: 5 };
const MOST_ORIGINALS = 3;
const MOST_SPANS = 20;

/** Masks what is shown of a commit, and bounds it. */
export async function describeCommit(found: FoundCommit, context: Context): Promise<LineCommit> {
  const { commit, kind, originals, wrote, isBack, revertedBy } = found;
  const { repo, head, redactor } = context;
  const wordsOf = async ({ message }: Commit, length: number): Promise<{ subject: string; reason: string }> => {
    const masked = await redactor.text(message);
    return { subject: clip(masked.split('\n', 1)[0] ?? '', LINE_LENGTH), reason: clip(reasonOf(masked), length) };
  };
  const described = {
    sha: commit.sha,
    date: dayOf(commit),
    author: clip(await redactor.text(commit.author), LINE_LENGTH),
    kind,
    ...(await wordsOf(commit, REASON_LENGTH[kind])),
    pr: pullOfMerged(commit.subject),
    wrote: wrote.slice(0, MOST_SPANS),
    revertedBy,
  };
  if (kind === 'fix' && revertedBy === undefined)
    return { ...described, ...(await readEdit(found, context, MOST_LINES.fix)) };
  if (kind !== 'revert') return described;
  const undid = originals
    .slice(0, MOST_ORIGINALS)
    .map(async (each) => ({ sha: each.sha, ...(await wordsOf(each, REASON_LENGTH.change)) }));
  return {
    ...described,
    // Often the reason is given only in the pull request.
    pr: described.pr ?? pullOfMerged((await findMergeOf(repo, commit.sha, head))?.subject ?? ''),
    undid: await Promise.all(undid),
    isBack,
    ...(await readEdit(found, context, MOST_LINES.revert)),
  };
}

/** Files are masked whole, because a few lines from the middle of a key do not look like one. */
async function readEdit(
  { commit, edit: { path, oldPath, places } }: FoundCommit,
  { repo, name, redactor }: Context,
  most: number,
): Promise<Pick<LineCommit, 'removed' | 'added'>> {
  const [parent] = commit.parents;
  const files = parent === undefined ? [] : await readDiff(repo, parent, commit.sha, { paths: [path, oldPath] });
  const file = files.find((each) => each.path === path);
  if (file === undefined) return {};
  const mask = (lines: readonly string[]): Promise<string[]> => redactor.file([name, path, oldPath], lines);
  const masked = { ...file, before: await mask(file.before), after: await mask(file.after) };
  const excerpt = (lines: Line[], side: 'old' | 'new'): string[] => {
    const isAt = (number: number, place: Hunk): boolean =>
      number >= place[`${side}Start`] && number < place[`${side}Start`] + place[`${side}Count`];
    const there = lines.filter(
      ({ number, text }) => text.trim() !== '' && (places?.some((place) => isAt(number, place)) ?? true),
    );
    const shown = there.slice(0, most).map(({ text }) => clip(text, LINE_LENGTH));
    return there.length > most ? [...shown, `[and ${plural(there.length - most, 'more line')}]`] : shown;
  };
  return { removed: excerpt(removedLines(masked), 'old'), added: excerpt(addedLines(masked), 'new') };
}

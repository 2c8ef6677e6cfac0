import pLimit from 'p-limit';
import {
  type Commit,
  type Repository,
  type Traced,
  blameLines,
  readCommitsById,
  traceLines,
} from '../../../git/index.js';
import { type Redactor, UserError, plural } from '../../../system/index.js';
import { isFix } from '../commit-kinds.js';
import { parseRevert } from '../parse-revert.js';
import { findOriginals } from '../reintroduces-revert/find-originals.js';
import { type FoundCommit, describeCommit } from './describe-commit.js';
import { findFileReverts } from './find-file-reverts.js';
import type { LineCommit, LineHistory } from './line-history.js';
import { type LinesRequest, type LocatedLines, type Span, locateLines } from './locate-lines.js';

export const MAX_LINE_COMMITS = 15;
export const MAX_OTHER_REVERTS = 3;
const AT_ONCE = 4;

/** The commits that shaped some lines of the working tree, and the reverts and fixes among or against them. */
export async function readLineHistory(
  repo: Repository,
  request: LinesRequest,
  redactor: Redactor,
): Promise<LineHistory> {
  const { path } = request;
  const lines = await locateLines(repo, request);
  const notices = new Set(repo.historyGap === null ? [] : [repo.historyGap]);
  const found = await findCommits(repo, request, lines, (text) => notices.add(text));
  if (lines.asked === null && found.length === 0) {
    throw new UserError(
      `${path} has no lines that git tracks, and no revert removed such a file. ` +
        "Check the path, which starts at the repository's root, and that git does not ignore it.",
    );
  }

  const near = found.filter(isWorthShowing);
  const far = found.filter((each) => each.kind === 'revert' && !isWorthShowing(each));
  const shown = new Set(near.toSorted((a, b) => rankOf(a) - rankOf(b)).slice(0, MAX_LINE_COMMITS));
  const left = near.length - shown.size + Math.max(0, far.length - MAX_OTHER_REVERTS);
  if (left > 0)
    notices.add(
      `${plural(left, 'more commit is', 'more commits are')} left out. Ask about fewer lines, or other ones.`,
    );
  const describe = (some: FoundCommit[]): Promise<LineCommit[]> =>
    pLimit(AT_ONCE).map(some, (each) => describeCommit(each, { repo, head: request.head, name: path, redactor }));
  return {
    path,
    lines: lines.asked,
    commits: await describe(near.filter((each) => shown.has(each))),
    otherReverts: await describe(far.slice(0, MAX_OTHER_REVERTS)),
    notices: [...notices],
  };
}

/** Beside the lines, only what went wrong is of interest. */
function isWorthShowing({ where, kind, revertedBy }: FoundCommit): boolean {
  return where === 'among' || (where === 'beside' && (kind !== 'change' || revertedBy !== undefined));
}

/** What is kept when there are too many, lowest first. A revert tells of its originals itself. */
function rankOf({ kind, wrote, where }: FoundCommit): number {
  if (kind === 'revert' || kind === 'reland') return 0;
  if (wrote.length > 0) return kind === 'fix' ? 1 : 2;
  return kind === 'fix' && where === 'among' ? 3 : 4;
}

/** Newest first. */
async function findCommits(
  repo: Repository,
  { head, work, path }: LinesRequest,
  lines: LocatedLines,
  notice: (text: string) => void,
): Promise<FoundCommit[]> {
  const trace = async (span: Span | null): Promise<Map<string, Traced>> => {
    if (span === null) return new Map();
    const { traced, isCut } = await traceLines(repo, head, lines.oldPath, span);
    if (isCut) notice('The lines have changed so often that their oldest commits were not read.');
    return new Map(traced.map((each) => [each.sha, each]));
  };
  const [among, around, owners] = await Promise.all([
    trace(lines.committed),
    trace(String(lines.around) === String(lines.committed) ? null : lines.around),
    lines.asked && lines.committed ? blameLines(repo, work, path, [lines.asked]) : new Map<number, string>(),
  ]);
  const traced = new Map([...among, ...around]);
  const names = new Set([path, lines.oldPath, ...[...traced.values()].map(({ oldPath }) => oldPath)]);
  const reverts = new Map((await findFileReverts(repo, head, names, lines)).map((each) => [each.sha, each]));
  const blamed = [...owners.values()].filter((sha) => sha !== work || work === head);
  const commits = await readCommitsById(repo, [...new Set([...traced.keys(), ...blamed, ...reverts.keys()])]);

  // Where history is cut off, the oldest commit is blamed for everything before it.
  const known = commits.filter(({ parents }) => parents.length > 0 || repo.historyGap === null);
  const found = await pLimit(AT_ONCE).map(known, async (commit): Promise<FoundCommit> => {
    const { sha } = commit;
    const revert = reverts.get(sha);
    const undone = await findOriginals({ repo, severity: 'note', notice }, commit);
    const wrote = spansOf([...owners].flatMap(([line, owner]) => (owner === sha ? line : [])));
    const isAmong =
      among.has(sha) ||
      wrote.length > 0 ||
      (undone !== null && revert?.isAgainst) ||
      (lines.asked === null && undone !== null);
    return {
      commit,
      kind: undone ? 'revert' : kindOf(commit),
      originals: undone === null ? [] : undone.originals.length > 0 ? undone.originals : namedBy(commit, known),
      where: isAmong ? 'among' : around.has(sha) ? 'beside' : 'elsewhere',
      edit: traced.get(sha) ?? { path: revert?.path ?? path, oldPath: revert?.path ?? path },
      wrote,
      isBack: revert?.isBack,
    };
  });
  const revertOf = new Map(found.flatMap(({ commit, originals }) => originals.map(({ sha }) => [sha, commit.sha])));
  return found
    .map((each) => ({ ...each, revertedBy: revertOf.get(each.commit.sha) }))
    .sort((a, b) => b.commit.time - a.commit.time);
}

/** A revert on a branch that was then rebased cites an id that is gone, but still quotes the subject. */
function namedBy(revert: Commit, commits: readonly Commit[]): Commit[] {
  const undone = parseRevert(revert.message)?.undone;
  return commits.filter(({ subject, time }) => subject === undone && time <= revert.time).slice(0, 1);
}

function kindOf({ message, subject }: Commit): LineCommit['kind'] {
  // A commit that calls itself a revert and has no originals has undone only reverts.
  if (['reland', 'revert'].includes(parseRevert(message)?.kind ?? '')) return 'reland';
  return isFix(subject) ? 'fix' : 'change';
}

function spansOf(lines: readonly number[]): Span[] {
  const spans: Span[] = [];
  for (const line of lines.toSorted((a, b) => a - b)) {
    const last = spans.at(-1);
    if (last?.[1] === line - 1) last[1] = line;
    else spans.push([line, line]);
  }
  return spans;
}

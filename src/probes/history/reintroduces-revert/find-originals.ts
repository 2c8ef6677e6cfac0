import { type Commit, findAncestors, readCommits, readEdits } from '../../../git/index.js';
import type { ProbeContext } from '../../probe.js';
import { isOnlyTopic, parseRevert } from '../parse-revert.js';
import { isSignificantPath } from '../significant-lines.js';
import { readShifts, reportUnread } from './line-shifts.js';

type Context = Pick<ProbeContext, 'repo' | 'severity' | 'notice'>;

/** What a revert undid. */
interface Originals {
  /** Empty if the message is plainly that of a revert, but names no commit that the history holds. */
  originals: Commit[];
  /** Where the revert may hold other work too, the lines that belong to the originals. */
  only?: Set<string>;
}

/** For each line that a commit shifted, whether it left more copies (1) or fewer (-1). */
type Directions = Map<string, number>;

const MOST_CITED = 10;
/** How many earlier commits to the same files are compared with a commit whose message is unclear. */
const MOST_CANDIDATES = 30;
/** To delete what many commits built up is no revert. */
const MOST_FOUND = 3;
const MOST_PATHS = 100;

/** Null if the commit turns out to be no revert. One that undoes only reverts is a re-land, whatever it is called. */
export async function findOriginals(context: Context, commit: Commit): Promise<Originals | null> {
  const { kind, cited = [] } = parseRevert(commit.message) ?? {};
  if (kind === undefined || kind === 'reland') return null;
  if (kind === 'unclear') return findByDiff(context, commit);
  const originals = await findAncestors(context.repo, cited.slice(0, MOST_CITED), commit.sha);
  if (originals.length > 0 && originals.every(({ message }) => parseRevert(message)?.kind === 'revert')) return null;
  if (kind === 'revert') return { originals };
  const directions = await readDirections(context, originals);
  return { originals, only: new Set(directions.flatMap((each) => [...each.keys()])) };
}

/** Whether the commit is a revert, or has one among its work. */
export async function holdsRevert(context: Context, commit: Commit): Promise<boolean> {
  const kind = parseRevert(commit.message)?.kind;
  return kind === 'unclear' ? (await findByDiff(context, commit)) !== null : kind === 'revert' || kind === 'part';
}

async function findByDiff(context: Context, commit: Commit): Promise<Originals | null> {
  const { repo } = context;
  const edits = (await readEdits(repo, [commit])).get(commit.sha) ?? [];
  const paths = edits
    .map(({ path }) => path)
    .filter(isSignificantPath)
    .slice(0, MOST_PATHS);
  if (paths.length === 0 || commit.parents.length === 0) return null;
  const earlier = await readCommits(repo, ['--no-merges', `-n${MOST_CANDIDATES}`, `${commit.sha}^`], paths);
  const [own = new Map(), ...others] = await readDirections(context, [commit, ...earlier], new Set(paths));
  const found = earlier.flatMap((original, i) => {
    // The first commit is no one's change.
    if (original.parents.length === 0 || isOnlyTopic(commit.subject, original.subject)) return [];
    const lines = undoneLines(own, others[i] ?? new Map());
    return lines.length > 0 ? [{ original, lines }] : [];
  });
  // Of several commits that made the same edit, it undid the latest.
  const only = new Set<string>();
  const originals: Commit[] = [];
  for (const { original, lines } of found) {
    if (originals.length === MOST_FOUND || lines.every((key) => only.has(key))) continue;
    originals.push(original);
    for (const key of lines) only.add(key);
  }
  const [latest] = originals;
  if (!latest || only.size * 2 <= own.size || (await holdsRevert(context, latest))) return null;
  return { originals, only };
}

/**
 * The lines in which `later` undoes `earlier`, if that is most of `earlier`, or if it also restores what `earlier`
 * replaced. To delete a part of what a commit added is ordinary work.
 */
function undoneLines(later: Directions, earlier: Directions): string[] {
  const undone = [...earlier].filter(([key, direction]) => later.get(key) === -direction);
  const isSwap = new Set(undone.map(([, direction]) => direction)).size === 2;
  return isSwap || undone.length * 2 > earlier.size ? undone.map(([key]) => key) : [];
}

async function readDirections(
  context: Context,
  commits: readonly Commit[],
  paths?: ReadonlySet<string>,
): Promise<Directions[]> {
  const all = await readEdits(context.repo, commits);
  const wanted = commits.map(({ sha }) =>
    (all.get(sha) ?? [])
      .filter(({ path }) => paths?.has(path) ?? isSignificantPath(path))
      .map((edit) => ({ ...edit, sha })),
  );
  const shifts = await readShifts(context.repo, wanted.flat());
  reportUnread(
    context,
    wanted.flat().filter((edit) => !shifts.has(edit)),
  );
  return wanted.map(
    (edits) =>
      new Map(edits.flatMap((edit) => shifts.get(edit) ?? []).map(([key, from, to]) => [key, Math.sign(to - from)])),
  );
}

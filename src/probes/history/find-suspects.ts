import { posix } from 'node:path';
import { type Change, basePath } from '../../git/change.js';
import type { Edit } from '../../git/history/read-edits.js';
import { readBlobs } from '../../git/read-blobs.js';
import { readTree } from '../../git/read-tree.js';
import { decodeText, splitLines } from '../../system/decode-text.js';
import { listSome, shortSha } from '../../system/words.js';
import type { Repository } from '../../git/open-repository.js';
import type { ProbeContext } from '../probe.js';
import type { NetLines } from './net-lines.js';
import { readShifts } from './read-shifts.js';
import type { Revert } from './revert-index.js';
import { countLines } from './significant-lines.js';

/** A revert that took out a line which the change adds to the same file. */
export interface Suspect {
  revert: Revert;
  /** For those of its edits whose file the change touches, what the change does there. */
  touched: Map<Edit, NetLines>;
}

interface Pair {
  revert: Revert;
  edit: Edit;
  net: NetLines;
  /** Whether the two paths differ, so that only their content can tell if they are one file. */
  guessed: boolean;
}

/** Bounds the old files that are read in search of renames. The newest reverts come first. */
const MOST_GUESSES = 60;

export async function findSuspects(
  { repo, change, notice }: ProbeContext,
  reverts: readonly Revert[],
  nets: readonly NetLines[],
): Promise<Suspect[]> {
  const pairs = [...samePaths(reverts, nets), ...(await likelyRenames(repo, change, reverts, nets))];
  const shifts = await readShifts(repo, [...new Set(pairs.map(({ edit }) => edit))]);
  const unread = pairs.filter(({ edit, guessed }) => !guessed && !shifts.has(edit));
  if (unread.length > 0) {
    const names = listSome(unread.map(({ revert, edit }) => `${edit.path} in ${shortSha(revert.sha)}`));
    notice(`Not compared with earlier reverts, because the old content is missing and could not be fetched: ${names}.`);
  }

  const suspects = new Map<Revert, Suspect>();
  for (const pair of pairs) {
    const { revert, edit, net } = pair;
    if (!shifts.get(edit)?.some(([key, before, after]) => after < before && net.added.has(key))) continue;
    if (suspects.get(revert)?.touched.has(edit) || (pair.guessed && !(await isSameFile(repo, pair)))) continue;
    const suspect = suspects.get(revert) ?? { revert, touched: new Map() };
    suspects.set(revert, suspect);
    suspect.touched.set(edit, net);
  }
  return reverts.flatMap((revert) => suspects.get(revert) ?? []);
}

function samePaths(reverts: readonly Revert[], nets: readonly NetLines[]): Pair[] {
  const byPath = new Map(nets.flatMap((net) => [net.file.path, basePath(net.file)].map((path) => [path, net])));
  return reverts.flatMap((revert) =>
    revert.edits.flatMap((edit) => {
      const net = byPath.get(edit.path);
      return net && edit.oldOid !== null ? [{ revert, edit, net, guessed: false }] : [];
    }),
  );
}

/** Following renames through history takes seconds. A file that is gone most often kept its name or its folder. */
async function likelyRenames(
  repo: Repository,
  change: Change,
  reverts: readonly Revert[],
  nets: readonly NetLines[],
): Promise<Pair[]> {
  const tree = await readTree(repo, change.base);
  const changed = new Set(change.files.map(({ path }) => path));
  const gone = reverts.flatMap((revert) =>
    revert.edits
      .filter(({ path, oldOid }) => oldOid !== null && !tree.has(path) && !changed.has(path))
      .map((edit) => ({ revert, edit })),
  );
  const pairs = [nameOf, placeOf].flatMap((traitOf) => {
    const alike = new Map<string, NetLines[]>();
    for (const net of nets) {
      const trait = traitOf(basePath(net.file));
      alike.set(trait, [...(alike.get(trait) ?? []), net]);
    }
    return gone
      .filter(({ edit }) => alike.has(traitOf(edit.path)))
      .slice(0, MOST_GUESSES)
      .flatMap((each) => (alike.get(traitOf(each.edit.path)) ?? []).map((net) => ({ ...each, net, guessed: true })));
  });
  // A file that the revert deleted can only come back as a new file.
  return pairs.filter(({ edit, net }) => (edit.newOid === null) === (net.file.status === 'added'));
}

function nameOf(path: string): string {
  return posix.parse(path).name;
}

function placeOf(path: string): string {
  return `${posix.dirname(path)}/*${posix.extname(path)}`;
}

/** As for git, files that share half their lines are one file. */
async function isSameFile(repo: Repository, { edit, net: { file } }: Pair): Promise<boolean> {
  const [oid, lines] = edit.newOid === null ? [edit.oldOid ?? '', file.after] : [edit.newOid, file.before];
  const blob = (await readBlobs(repo, [oid])).get(oid);
  const then = countLines(Buffer.isBuffer(blob) ? splitLines(decodeText(blob, true)?.text ?? '') : []);
  const now = countLines(lines);
  return [...then.keys()].filter((key) => now.has(key)).length * 2 >= then.size;
}

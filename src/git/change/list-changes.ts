import { GitError } from '../git.js';
import { SUBMODULE } from '../objects/read-tree.js';
import { fetchBlobs } from '../remote/fetch.js';
import type { Repository } from '../repository.js';
import { tooManyListed } from './change-limits.js';
import type { ChangedFile, FileStatus } from './change.js';

export type ChangeEntry = Pick<
  ChangedFile,
  'path' | 'oldPath' | 'status' | 'oldMode' | 'newMode' | 'oldOid' | 'newOid'
>;

/** Rename detection takes time in proportion to the square of this. */
export const FIND_RENAMES = ['--find-renames', '-l5000'];

const STATUS: Record<string, FileStatus> = { A: 'added', D: 'deleted', R: 'renamed', C: 'copied' };

/** The files that differ between two commits, as git lists them; all of them, or those under `paths`. */
export async function listChanges(
  repo: Repository,
  from: string,
  to: string,
  paths: readonly string[] = [],
  most = Infinity,
): Promise<ChangeEntry[]> {
  const list = async (renames: string[]): Promise<ChangeEntry[]> => {
    const { stdout } = await repo.git.run(['diff-tree', '-r', '-z', '--raw', ...renames, from, to, '--', ...paths]);
    if (countEntries(stdout) > most) throw tooManyListed(most);
    return parseRaw(stdout.toString('utf8').split('\0'));
  };
  // Telling a rename needs the content of both files.
  if (repo.partial) await fetchBlobs(repo, (await list(['--no-renames'])).flatMap(blobsOf));
  return list(FIND_RENAMES).catch((error: unknown) => {
    if (!(error instanceof GitError)) throw error;
    // Some content is missing. Unchanged files can still be paired by their ids.
    return list(['--find-renames=100%']);
  });
}

/** In the bytes, because as text a million entries would not fit in memory. */
function countEntries(raw: Buffer): number {
  let count = 0;
  for (let at = raw.indexOf(':'); at >= 0; at = raw.indexOf('\0:', at + 1)) count++;
  return count;
}

/** Reads the NUL-separated fields of `--raw -z` output. */
export function parseRaw(fields: readonly string[]): ChangeEntry[] {
  const entries: ChangeEntry[] = [];
  for (let i = 0; fields[i]?.startsWith(':');) {
    const [oldMode, newMode, oldOid, newOid, code = ''] = (fields[i++] ?? '').slice(1).split(' ');
    const status = STATUS[code.charAt(0)] ?? 'modified';
    const oldPath = status === 'renamed' || status === 'copied' ? (fields[i++] ?? null) : null;
    const sides = {
      oldMode: present(oldMode),
      newMode: present(newMode),
      oldOid: present(oldOid),
      newOid: present(newOid),
    };
    entries.push({ path: fields[i++] ?? '', oldPath, status, ...sides });
  }
  return entries;
}

/** A submodule's id names a commit of another repository, so it is left out. */
export function blobsOf({ oldMode, oldOid, newMode, newOid }: ChangeEntry): string[] {
  return [oldMode === SUBMODULE ? null : oldOid, newMode === SUBMODULE ? null : newOid].filter((oid) => oid !== null);
}

function present(field: string | undefined): string | null {
  return field === undefined || /^0+$/.test(field) ? null : field;
}

/** Like `listChanges`, and also tells a new file that is a copy of any old one. Empty files are copies of nothing. */
export async function listChangesAndCopies(repo: Repository, from: string, to: string): Promise<ChangeEntry[]> {
  const copies = ['--find-copies-harder', '--no-rename-empty', '-l5000'];
  return parseRaw((await repo.git.text(['diff-tree', '-r', '-z', '--raw', ...copies, from, to])).split('\0'));
}

import { parseRaw } from '../list-changes.js';
import type { Repository } from '../open-repository.js';
import { SUBMODULE } from '../read-tree.js';

/** What a commit did to one file. An id is null on the side where the file does not exist. */
export interface Edit {
  path: string;
  oldOid: string | null;
  newOid: string | null;
}

/**
 * The files that each commit changed against its first parent, in one process. Only trees are read, which a partial
 * clone has, so a rename shows as a deletion and an addition.
 */
export async function readEdits(
  repo: Repository,
  commits: readonly { sha: string; parents: readonly string[] }[],
): Promise<Map<string, Edit[]>> {
  const edits = new Map<string, Edit[]>();
  if (commits.length === 0) return edits;
  const input = commits.map(({ sha, parents }) => `${[sha, ...parents.slice(0, 1)].join(' ')}\n`).join('');
  const args = ['diff-tree', '--stdin', '-r', '-z', '--raw', '--root', '--no-renames'];
  const fields = (await repo.git.text(args, { input })).split('\0');
  // A commit's id, then two fields for each of its files.
  for (let at = 0; fields[at];) {
    const sha = fields[at++] ?? '';
    const start = at;
    while (fields[at]?.startsWith(':')) at += 2;
    const files = parseRaw(fields.slice(start, at))
      .filter(({ oldMode, newMode }) => oldMode !== SUBMODULE && newMode !== SUBMODULE)
      .map(({ path, oldOid, newOid }) => ({ path, oldOid, newOid }));
    edits.set(sha, files);
  }
  return edits;
}

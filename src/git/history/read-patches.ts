import pLimit from 'p-limit';
import { GitError } from '../git.js';
import { MAX_FILE_BYTES } from '../objects/read-blobs.js';
import { fetchBlobs } from '../remote/fetch.js';
import type { Repository } from '../repository.js';
import { openCache } from './cache.js';
import type { Edit, PastCommit } from './recent-history.js';

export interface PastEdit {
  commit: PastCommit;
  edit: Edit;
}

const CACHE = { name: 'patches', version: 1 };
const OPEN_FILES = 16;
const DIFF = ['diff-tree', '--stdin', '-r', '--root', '--no-renames', '--patch', '--unified=1', '--full-index'];

/** What these edits did, from one process. An edit whose content cannot be had is left out. */
export async function readPatches(repo: Repository, wanted: readonly PastEdit[]): Promise<Map<Edit, Patch>> {
  // One entry holds the patches of a path, so the cache grows with the files and not with the commits.
  const cache = openCache<[string, Patch][]>(repo, CACHE);
  const kept = await pLimit(OPEN_FILES).map(pathsOf(wanted), (path) => cache.read(path));
  const known = new Map(kept.flatMap((entries) => entries ?? []));
  const unknown = wanted.filter(({ edit }) => !known.has(keyOf(edit)));
  if (unknown.length > 0) {
    for (const [key, patch] of await diffAvailable(repo, unknown)) known.set(key, patch);
    await pLimit(OPEN_FILES).map(pathsOf(unknown), (path) => {
      const keys = new Set(wanted.flatMap(({ edit }) => (edit.path === path ? keyOf(edit) : [])));
      return cache.write(
        path,
        [...known].filter(([key]) => keys.has(key)),
      );
    });
  }
  const patches = new Map<Edit, Patch>();
  for (const { edit } of wanted) {
    const patch = known.get(keyOf(edit));
    if (patch) patches.set(edit, patch);
  }
  return patches;
}

async function diffAvailable(repo: Repository, edits: readonly PastEdit[]): Promise<Map<string, Patch>> {
  // Git compares each of the paths in each of the commits, wanted or not.
  const paths = new Set(pathsOf(edits));
  const blobsOf = ({ commit }: PastEdit): string[] =>
    commit.edits
      .filter(({ path }) => paths.has(path))
      .flatMap(({ oldOid, newOid }) => [oldOid ?? [], newOid ?? []].flat());
  const oids = [...new Set(edits.flatMap(blobsOf))];
  await fetchBlobs(repo, oids);
  try {
    return await diff(repo, edits);
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    const listed = await repo.git.text(['cat-file', '--batch-check'], { input: `${oids.join('\n')}\n` });
    const missing = new Set(listed.match(/^\w+(?= missing$)/gm));
    return diff(
      repo,
      edits.filter((each) => !blobsOf(each).some((oid) => missing.has(oid))),
    );
  }
}

async function diff(repo: Repository, edits: readonly PastEdit[]): Promise<Map<string, Patch>> {
  // Git prints no lines for a binary file or a changed mode.
  const patches = new Map(edits.map(({ edit }): [string, Patch] => [keyOf(edit), []]));
  if (edits.length === 0) return patches;
  const input = [...new Set(edits.map(({ commit }) => `${commit.sha}\n`))].join('');
  await repo.git
    .configured([['core.bigFileThreshold', String(MAX_FILE_BYTES)]])
    .run([...DIFF, '--', ...pathsOf(edits)], { input, onData: patchReader(patches) });
  return patches;
}

function pathsOf(edits: readonly PastEdit[]): string[] {
  return [...new Set(edits.map(({ edit }) => edit.path))];
}

function keyOf({ oldOid, newOid }: Edit): string {
  return `${oldOid ?? ''}..${newOid ?? ''}`;
}

/** One run of changed lines, and the unchanged line on each side of it, which is empty at an end of the file. */
interface PatchRun {
  above: string;
  removed: string[];
  added: string[];
  below: string;
}

/** What an edit did to a file. Empty if that is not text, or too much to keep. */
export type Patch = PatchRun[];

const MOST_LINES = 600;
const LINE_BYTES = 2000;

/** Reads git's patches, made with one line of context, into `patches` by `<old id>..<new id>`. No id is no file. */
function patchReader(patches: Map<string, Patch>): (chunk: Buffer) => void {
  let patch: Patch = [];
  let open: PatchRun | null = null;
  let [above, lines, inHunk] = ['', 0, false];
  const readLine = (line: string): void => {
    const [mark, text] = [line[0], line.slice(1).replace(/\r$/, '')];
    if (mark === '\\') return;
    if (inHunk && (mark === '+' || mark === '-')) {
      if (++lines > MOST_LINES) return void patch.splice(0);
      if (open === null) patch.push((open = { above, removed: [], added: [], below: '' }));
      return void (mark === '+' ? open.added : open.removed).push(text);
    }
    above = mark === ' ' ? text : '';
    if (open) open.below = above;
    open = null;
    inHunk = mark === '@' || mark === ' ';
    if (!line.startsWith('index ')) return;
    [patch, lines] = [[], 0];
    patches.set(line.split(' ')[1]?.replace(/\b0+\b/, '') ?? '', patch);
  };

  let pending: Buffer = Buffer.alloc(0);
  return (chunk) => {
    const bytes = Buffer.concat([pending, chunk]);
    let at = 0;
    for (let end; (end = bytes.indexOf(10, at)) >= 0; at = end + 1) {
      readLine(bytes.toString('utf8', at, Math.min(end, at + LINE_BYTES)));
    }
    pending = bytes.subarray(at, at + LINE_BYTES);
  };
}

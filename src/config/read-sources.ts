import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { type Blob, type Repository, SUBMODULE, SYMLINK, type Tree, readBlobs } from '../git/index.js';
import { UserError, codeOf, messageOf, nameOf } from '../system/index.js';
import { decodeSource } from './decode-source.js';
import { FOLDER, LENS_FOLDER } from './find-files.js';
import { type Checked, MAX_SOURCE_BYTES, type Source, TOO_LONG, refused } from './source.js';

/** Reads files of `tree`, in the order given. No link is followed. `shown` gives a path's name in messages. */
export async function readSources(
  repo: Repository,
  tree: Tree,
  files: readonly string[],
  shown = (path: string): string => path,
): Promise<Checked<Source>[]> {
  const oids = files
    .flatMap((file) => tree.get(file) ?? [])
    .flatMap(({ mode, oid }) => (mode === SUBMODULE ? [] : oid));
  const blobs = await readBlobs(repo, oids);
  return files.map((path) => {
    const [file, entry] = [shown(path), tree.get(path)];
    const wanted = path === FOLDER || nameOf(path) === nameOf(LENS_FOLDER) ? 'folder' : 'file';
    const wrongKind = (kind: string): Checked<never> =>
      refused(file, null, `This is ${kind}. Make it a plain ${wanted}.`);
    if (entry === undefined) return wrongKind('a folder');
    if (entry.mode === SYMLINK) return wrongKind('a symbolic link, and links are not followed');
    if (entry.mode === SUBMODULE) return wrongKind('a submodule');
    return wanted === 'folder' ? wrongKind('a file') : sourceOf(file, blobs.get(entry.oid) ?? 'missing');
  });
}

const FLAGS = {
  config: '--config the path of a YAML file',
  lens: '--lens the name of a lens, or the path of its file',
};

/** Reads a file that `--config` or `--lens` names. */
export async function readStandIn(file: string, kind: keyof typeof FLAGS = 'config'): Promise<Checked<Source>> {
  try {
    // A pipe has no size to ask for, so the read itself stops, one byte past the limit.
    return sourceOf(file, await buffer(createReadStream(file, { end: MAX_SOURCE_BYTES })));
  } catch (error) {
    const causes: Record<string, string> = { ENOENT: 'there is no such file', EISDIR: 'it is a folder' };
    const cause = causes[codeOf(error) ?? ''] ?? messageOf(error);
    throw new UserError(`Cannot read the ${kind} ${file}: ${cause}. Give ${FLAGS[kind]}.`);
  }
}

function sourceOf(file: string, blob: Blob): Checked<Source> {
  if (blob === 'missing') return refused(file, null, 'The clone lacks its content. Fetch the base branch in full.');
  if (blob === 'too large' || blob.length > MAX_SOURCE_BYTES) return refused(file, null, TOO_LONG);
  return decodeSource(file, blob);
}

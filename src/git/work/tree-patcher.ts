import { existsSync } from 'node:fs';
import { folderOf, nameOf } from '../../system/repo-paths.js';
import { blobReader } from '../read-blobs.js';
import { type BytePath, foldersOf, hostPath } from './byte-paths.js';
import type { WorkStore } from './open-work-store.js';
import { readRegular } from './read-regular.js';
import type { Entry } from './trees.js';

const FOLDER = '40000';
/** Git rewrites the others, such as the `040000` and `100664` of old repositories. */
const MODES = new Set([FOLDER, '100644', '100755', '120000', '160000']);
const MOST_FILES = 20;
const MOST_BYTES = 1024 * 1024;
/** Only an encoding converts printable ASCII with plain line ends, except that `ident` rewrites `$Id`. */
const CONVERTIBLE = /[^\t\n -~]|\$Id/;

/** Git has rules for names that some file system takes for `.git`. */
const ODD_PATH = /[^ -~\x80-\xff]|\xe2[\x80\x81]|\xef\xbb\xbf|\.git(?!hub\/)|~\d|\\/i;

/**
 * The quick way to a tree in which a few files are new or edited. Git rewrites an index of every file to do that; this
 * rewrites only the folders that hold them.
 */
export class TreePatcher {
  /** The objects of the folders of `#tree` that have been read. The root is ''. */
  #folders = new Map<BytePath, Buffer>();
  #tree = '';

  constructor(
    private readonly store: WorkStore,
    private readonly root: string,
  ) {}

  /** Null for what has to be left to git: many files, a new folder, a link, an odd name, or what an attribute may convert. */
  async patch(tree: string, written: readonly BytePath[]): Promise<string | null> {
    if (written.length > MOST_FILES || written.some((path) => ODD_PATH.test(path))) return null;
    if (tree !== this.#tree) this.#folders.clear();
    this.#tree = '';
    const inner = [...new Set(written.flatMap(foldersOf))].sort((a, b) => b.length - a.length);
    const attributes = await this.#attributesIn([...inner, '']);
    if (attributes === null || attributes.includes('working-tree-encoding')) return null;
    await this.#load(tree, [...inner, '']);

    for (const path of written) {
      const file = await readRegular(this.root, path, MOST_BYTES);
      if (!file || (attributes !== '' && CONVERTIBLE.test(file.bytes.toString('latin1')))) return null;
      if (!this.#set(path, file.mode, await this.store.write('blob', file.bytes))) return null;
    }
    for (const folder of inner) {
      const object = this.#folders.get(folder);
      if (!object || !this.#set(folder, FOLDER, await this.store.write('tree', object))) return null;
    }
    const top = this.#folders.get('');
    return top ? (this.#tree = await this.store.write('tree', top)) : null;
  }

  /** The text of the folders' rules, which git follows even if their file is ignored. Null if one cannot be read. */
  async #attributesIn(folders: readonly BytePath[]): Promise<string | null> {
    const paths = folders
      .map((folder) => (folder === '' ? '.gitattributes' : `${folder}/.gitattributes`))
      .filter((path) => existsSync(hostPath(this.root, path)));
    const files = await Promise.all(paths.map((path) => readRegular(this.root, path, MOST_BYTES)));
    return files.includes(null) ? null : files.map((file) => file?.bytes.toString('latin1')).join('');
  }

  async #load(tree: string, folders: readonly BytePath[]): Promise<void> {
    const wanted = folders.filter((folder) => !this.#folders.has(folder));
    if (wanted.length === 0) return;
    // Without the slash, git takes a name that ends like `-g1a2b` for the output of `git describe`.
    const input = Buffer.from(wanted.map((folder) => `${tree}:${folder && `${folder}/`}\n`).join(''), 'latin1');
    const onData = blobReader((_, object, type) => {
      const folder = wanted.shift();
      if (folder !== undefined && type === 'tree' && Buffer.isBuffer(object)) this.#folders.set(folder, object);
    });
    await this.store.git.run(['cat-file', '--batch'], { input, onData });
  }

  #set(path: BytePath, mode: string, id: string): boolean {
    const folder = folderOf(path);
    const object = this.#folders.get(folder);
    const edited = object && withEntry(object, nameOf(path), { mode, id });
    if (edited) this.#folders.set(folder, edited);
    return Boolean(edited);
  }
}

/** A tree object is `MODE NAME\0ID` again and again, in order. Null if `name` is there as another kind of thing, or a mode is odd. */
function withEntry(object: Buffer, name: BytePath, { mode, id }: Entry): Buffer | null {
  const sortKey = (itsName: string, itsMode: string): string => (itsMode === FOLDER ? `${itsName}/` : itsName);
  const entry = Buffer.concat([Buffer.from(`${mode} ${name}\0`, 'latin1'), Buffer.from(id, 'hex')]);
  let place: [from: number, to: number] | undefined;
  for (let at = 0; at < object.length;) {
    const [space, end] = [object.indexOf(' ', at), object.indexOf(0, at)];
    if (space < 0 || end < 0) return null;
    const [itsMode, itsName] = [object.toString('latin1', at, space), object.toString('latin1', space + 1, end)];
    const next = end + 1 + id.length / 2;
    if (!MODES.has(itsMode) || (itsName === name && itsMode.slice(0, 3) !== mode.slice(0, 3))) return null;
    if (sortKey(itsName, itsMode) >= sortKey(name, mode)) place ??= [at, itsName === name ? next : at];
    at = next;
  }
  const [from, to] = place ?? [object.length, object.length];
  return Buffer.concat([object.subarray(0, from), entry, object.subarray(to)]);
}

import { posix } from 'node:path';
import { type ChangedFile, basePath } from '../../../git/change.js';
import { foldersAbove } from '../../../system/repo-paths.js';

/** A file that the head no longer has, or a folder that is now empty. */
export interface Removal {
  path: string;
  /** Where it went. */
  to: string | null;
  isFolder: boolean;
}

export interface Removals {
  gone: Map<string, Removal>;
  /** Removed files by their name, if no file at the head has it. */
  goneNames: Map<string, Removal>;
  /** The files and folders of the head. */
  present: Set<string>;
}

/** Git tries each term on each line. */
const MANY_TERMS = 200;

export function removalsOf(files: readonly ChangedFile[], headPaths: readonly string[]): Removals {
  const present = new Set(headPaths.flatMap((path) => [path, ...parentsOf(path)]));
  const gone = new Map<string, Removal>();
  for (const file of files) {
    const path = basePath(file);
    if (present.has(path)) continue;
    const to = file.status === 'renamed' ? file.path : null;
    gone.set(path, { path, to, isFolder: false });
    for (const folder of parentsOf(path).filter((each) => !present.has(each) && !gone.get(each)?.to)) {
      const rest = path.slice(folder.length);
      gone.set(folder, { path: folder, to: to?.endsWith(rest) ? to.slice(0, -rest.length) : null, isFolder: true });
    }
  }
  const names = new Set([...present].map((path) => posix.basename(path)));
  const named = [...gone.values()].map((removal) => [posix.basename(removal.path), removal] as const);
  return { gone, present, goneNames: new Map(named.filter(([name, { isFolder }]) => !isFolder && !names.has(name))) };
}

/** Each mention of a removed path holds one of these. When they are many, a folder's name stands for its files. */
export function searchTerms({ gone }: Removals): string[] {
  const paths = [...gone.keys()].filter((path) => gone.size <= MANY_TERMS || !gone.has(posix.dirname(path)));
  const terms = paths.flatMap((path) => {
    const name = posix.basename(path);
    // A mention is read outwards from the term, up to the first character that is rare in paths.
    return /^[\w./-]+$/.test(path) ? [name] : [name, path, encodeURI(name), encodeURI(path)];
  });
  return [...new Set(terms)].filter((term) => !term.includes('\n'));
}

function parentsOf(path: string): string[] {
  return foldersAbove(path)
    .toReversed()
    .flatMap((folder) => (folder === '' ? [] : folder.slice(0, -1)));
}

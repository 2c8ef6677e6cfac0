import type { Stats } from 'node:fs';
import { UserError, folderOf } from '../../system/index.js';
import type { Git } from '../git.js';
import { type BytePath, foldersOf, fromBytePath, joinRecords, splitRecords } from './byte-paths.js';
import { type FileStamp, stampOf } from './file-stamps.js';
import { walkFolder } from './walk-folder.js';

/** The paths that count whatever `.gitignore` says. */
export interface TrackedPaths {
  files: ReadonlySet<BytePath>;
  folders: ReadonlySet<BytePath>;
  submodules: ReadonlySet<BytePath>;
}

interface FoundFiles {
  /** Files and links; and submodules, as null. */
  files: Map<BytePath, FileStamp | null>;
  /** Of an ignored folder, only the folder is listed. */
  ignored: BytePath[];
}

const GIT_DIR = /(^|\/)\.git$/i;
const READ_BY_GIT = /(^|\/)\.git(ignore|attributes)$/;

export function trackedOf(paths: Iterable<BytePath>, submodules: ReadonlySet<BytePath>): TrackedPaths {
  const files = new Set(paths);
  const folders = new Set<BytePath>();
  for (const path of files) {
    if (folders.has(folderOf(path))) continue;
    for (const folder of foldersOf(path)) folders.add(folder);
  }
  return { files, folders, submodules };
}

/**
 * What `git add --all` would take from `git.cwd`, less `hidden`. Git's own walk would look into every nested `.git`,
 * and run `git status` in submodules, so git is only asked which names are ignored.
 */
export async function findWorkFiles(
  git: Git,
  tracked: TrackedPaths,
  hidden: ReadonlySet<BytePath>,
): Promise<FoundFiles> {
  const found: FoundFiles = { files: new Map(), ignored: [] };
  let folders = [''];
  while (folders.length > 0) {
    const unknown = new Map<BytePath, Stats>();
    const visit = (path: BytePath, stats: Stats): boolean => {
      if (stats.isDirectory()) {
        if (tracked.folders.has(path)) return true;
        if (tracked.submodules.has(path)) found.files.set(path, null);
        else if (!GIT_DIR.test(path)) unknown.set(path, stats);
      } else if (stats.isFile() || stats.isSymbolicLink()) {
        if (tracked.files.has(path)) found.files.set(path, stampOf(stats));
        else if (!GIT_DIR.test(path)) unknown.set(path, stats);
      } else if (READ_BY_GIT.test(path)) {
        throw new UserError(`${fromBytePath(path)} is not a file, and git would wait on it for ever. Remove it.`);
      }
      return false;
    };
    for (const folder of folders) walkFolder(git.cwd, folder, visit);

    const asked = [...unknown.keys()].filter((path) => !hidden.has(path));
    const ignored = await whichIgnored(git, asked);
    folders = [];
    for (const [path, stats] of unknown) {
      if (hidden.has(path) || ignored.has(path)) found.ignored.push(path);
      else if (stats.isDirectory()) folders.push(path);
      else found.files.set(path, stampOf(stats));
    }
  }
  return found;
}

async function whichIgnored(git: Git, paths: readonly BytePath[]): Promise<Set<BytePath>> {
  if (paths.length === 0) return new Set();
  // The prefix keeps a leading colon from being read as pathspec magic.
  const input = joinRecords(paths.map((path) => `./${path}`));
  const { stdout } = await git.run(['check-ignore', '--no-index', '-z', '--stdin'], { input, allow: [1] });
  return new Set(splitRecords(stdout).map((path) => path.slice(2)));
}

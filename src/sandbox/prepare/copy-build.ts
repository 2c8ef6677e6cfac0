import { type Stats, constants, lstatSync } from 'node:fs';
import { chmod, copyFile, mkdir, readFile, readlink, rm, symlink, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import pLimit from 'p-limit';
import {
  type BytePath,
  CLOCK_STEP_MS,
  foldersOf,
  hostPath,
  stampText,
  toBytePath,
  walkFolder,
} from '../../git/index.js';

export interface FolderChanges {
  /** New or changed, a folder before its content. */
  written: Map<BytePath, Stats>;
  /** Those of `written` that were there before. */
  replaced: BytePath[];
  removed: BytePath[];
}

/** A change to the index does not count, since even `git status` writes it. */
const INDEX = 'workspace/.git/index';

/** All that `work` does under `dir`, ignored files included. */
export async function watchFolder(dir: string, work: () => Promise<void>): Promise<FolderChanges> {
  const before = listAll(dir);
  await delay(CLOCK_STEP_MS);
  await work();
  const after = listAll(dir);
  const stamp = (stats?: Stats): string => (stats?.isDirectory() ? `${stats.mode}` : stats ? stampText(stats) : '');
  const written = new Map([...after].filter(([path, stats]) => stamp(stats) !== stamp(before.get(path))));
  return {
    written,
    replaced: [...written.keys()].filter((path) => before.has(path)),
    removed: [...before.keys()].filter((path) => !after.has(path)),
  };
}

function listAll(dir: string): Map<BytePath, Stats> {
  const found = new Map<BytePath, Stats>();
  walkFolder(dir, '', (path, stats) => {
    if (path !== INDEX && (stats.isFile() || stats.isDirectory() || stats.isSymbolicLink())) found.set(path, stats);
    return true;
  });
  return found;
}

export interface CacheManifest {
  /** Where it was built. */
  dir: string;
  bytes: number;
  removed: BytePath[];
  folders: { path: BytePath; mode: number }[];
  links: { path: BytePath; target: BytePath }[];
  /** The content of each is in the file named after its place in this list. */
  files: { path: BytePath; mode: number; namesDir: boolean }[];
}

const PARALLEL_COPIES = 8;
/** The sandbox's path is corrected only in files up to this size, such as the scripts of a Python environment. */
const LARGEST_RELOCATED = 256 * 1024;

export async function saveFiles(
  dir: string,
  entry: string,
  { written, removed }: FolderChanges,
): Promise<CacheManifest> {
  const manifest: CacheManifest = { dir, bytes: 0, removed, folders: [], links: [], files: [] };
  await inParallel([...written], async ([path, stats]) => {
    const source = hostPath(dir, path);
    const mode = stats.mode & 0o777;
    if (stats.isDirectory()) manifest.folders.push({ path, mode });
    else if (stats.isSymbolicLink()) {
      const target = await readlink(source, 'latin1');
      manifest.links.push({ path, target });
    } else {
      const file = { path, mode, namesDir: false };
      await copyFile(source, join(entry, String(manifest.files.push(file) - 1)), constants.COPYFILE_FICLONE);
      const content = stats.size <= LARGEST_RELOCATED ? await readFile(source) : null;
      file.namesDir = content !== null && content.includes(`${dir}/`) && !content.includes(0);
      manifest.bytes += stats.size;
    }
  });
  return manifest;
}

/** False, with nothing done, if the copy would overwrite a file of the workspace or go through a link. */
export async function restoreFiles(entry: string, dir: string, manifest: CacheManifest): Promise<boolean> {
  const { removed, folders, links, files } = manifest;
  if (!fits(dir, manifest)) return false;
  const at = (path: BytePath): string | Buffer => hostPath(dir, path);
  const remove = (path: BytePath): Promise<void> => rm(at(path), { force: true, recursive: true });
  const relocate = (text: string): Buffer =>
    Buffer.from(text.split(toBytePath(`${manifest.dir}/`)).join(toBytePath(`${dir}/`)), 'latin1');
  const leaves = [...links, ...files].map(({ path }) => path);
  await inParallel([...removed, ...leaves.filter((path) => !path.startsWith('workspace/'))], remove);
  for (const { path } of folders) await mkdir(at(path), { recursive: true });
  // One time for all, later than the checkout, so that a build tool finds them up to date.
  const now = new Date();
  try {
    await inParallel([...files.entries()], async ([i, { path, mode, namesDir }]) => {
      const source = join(entry, String(i));
      if (namesDir) await writeFile(at(path), relocate(await readFile(source, 'latin1')), { mode });
      else await copyFile(source, at(path), constants.COPYFILE_FICLONE);
      await utimes(at(path), now, now);
    });
    await inParallel(links, ({ path, target }) => symlink(relocate(target), at(path)));
  } catch (error) {
    await inParallel(leaves, remove);
    throw error;
  }
  await inParallel(folders, ({ path, mode }) => chmod(at(path), mode));
  return true;
}

function fits(dir: string, { removed, folders, links, files }: CacheManifest): boolean {
  const look = (path: BytePath): Stats | undefined => lstatSync(hostPath(dir, path), { throwIfNoEntry: false });
  const made = new Set(folders.map(({ path }) => path));
  const leaves = [...links, ...files].map(({ path }) => path);
  const needed = [...new Set([...made, ...[...made, ...leaves, ...removed].flatMap(foldersOf)])].sort();
  return (
    needed.every((path) => look(path)?.isDirectory() ?? made.has(path)) &&
    leaves.every((path) => !path.startsWith('workspace/') || !look(path))
  );
}

/** Lets every copy end before it fails, so that nothing is still writing when the caller cleans up. */
async function inParallel<T>(items: readonly T[], work: (item: T) => Promise<void>): Promise<void> {
  const limit = pLimit(PARALLEL_COPIES);
  const results = await Promise.allSettled(items.map((item) => limit(work, item)));
  for (const result of results) if (result.status === 'rejected') throw result.reason;
}

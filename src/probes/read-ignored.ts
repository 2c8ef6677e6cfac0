import type { Repository } from '../git/open-repository.js';
import { readFiles } from '../git/read-tree.js';
import { foldersAbove } from '../system/repo-paths.js';

/** Tells which of `paths` the `.gitignore` files of a commit leave out. */
export async function readIgnored(
  repo: Repository,
  commit: string,
  paths: readonly string[],
): Promise<(path: string, isFolder?: boolean) => boolean> {
  const folders = [...new Set(paths.flatMap(foldersAbove))].sort((a, b) => a.length - b.length);
  const files = await readFiles(
    repo,
    commit,
    folders.map((folder) => `${folder}.gitignore`),
  );
  const rules = folders.flatMap((folder) => {
    const lines = files.get(`${folder}.gitignore`) ?? 'absent';
    return typeof lines === 'string' ? [] : lines.flatMap((line) => fromRoot(folder, line));
  });
  if (rules.length === 0) return () => false;
  const { default: ignore } = await import('ignore');
  const list = ignore({ ignoreCase: false, allowRelativePaths: true }).add(rules);
  return (path, isFolder = false) => list.ignores(isFolder ? `${path}/` : path);
}

/** A rule of a folder's `.gitignore`, as the root's would have to write it. */
function fromRoot(folder: string, line: string): string[] {
  const pattern = line.replace(/^!/, '');
  if (line.startsWith('#') || /^\/?\s*$/.test(pattern)) return [];
  const start = `${line.startsWith('!') ? '!' : ''}/${folder.replace(/[\\*?[]/g, '\\$&')}`;
  return [pattern.trimEnd().slice(0, -1).includes('/') ? start + pattern.replace(/^\//, '') : `${start}**/${pattern}`];
}

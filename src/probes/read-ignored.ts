import picomatch from 'picomatch';
import { foldersAbove } from '../git/marked-generated.js';
import type { Repository } from '../git/open-repository.js';
import { readFiles } from '../git/read-tree.js';
import type { PathTest } from '../system/match-globs.js';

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
    return typeof lines === 'string' ? [] : lines.flatMap((line) => ruleOf(folder, line.trim()));
  });
  const isLeftOut = (path: string, isFolder: boolean): boolean =>
    rules.findLast((rule) => (isFolder || !rule.foldersOnly) && rule.test(path))?.ignores ?? false;
  return (path, isFolder = false) =>
    isLeftOut(path, isFolder) ||
    foldersAbove(path).some((folder) => folder !== '' && isLeftOut(folder.slice(0, -1), true));
}

function ruleOf(folder: string, line: string): { test: PathTest; ignores: boolean; foldersOnly: boolean }[] {
  const pattern = line.replace(/^!|\/$/g, '');
  if (/^(#|\/?$)/.test(pattern)) return [];
  const glob = pattern.includes('/') ? pattern.replace(/^\//, '') : `**/${pattern}`;
  const matches = picomatch(glob, { dot: true, windows: false, nobrace: true, noextglob: true, nonegate: true });
  const test = (path: string): boolean => path.startsWith(folder) && matches(path.slice(folder.length));
  return [{ test, ignores: !line.startsWith('!'), foldersOnly: line.endsWith('/') }];
}

import { type Repository, readFiles, readTree } from '../git/index.js';
import { type PathTest, foldersAbove, matchGlobs } from '../system/index.js';
import type { ProbeContext } from './probe.js';

const TEMPLATES = ['.in', '.am', '.cmake', '.tmpl', '.tpl', '.template', '.j2', '.example', '.sample', '.dist'];

/** Tells which of `paths` a build may make, although git does not have them: ignored, declared, or with a template. */
export async function loadBuildOutputs(
  { repo, change, declared }: ProbeContext,
  paths: readonly string[],
): Promise<PathTest> {
  const [tree, isIgnored] = await Promise.all([readTree(repo, change.head), readIgnored(repo, change.head, paths)]);
  const isDeclared = matchGlobs(declared.generated.map(({ path }) => path));
  // What git does not have may be a folder as well as a file.
  return (path) => templateOf(path, tree) !== undefined || isDeclared(path) || isIgnored(path, true);
}

/** The file of `tree` from which a build may make `path`. */
export function templateOf(path: string, tree: ReadonlyMap<string, unknown>): string | undefined {
  return TEMPLATES.map((ending) => path + ending).find((each) => tree.has(each));
}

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

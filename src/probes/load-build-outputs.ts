import { readFiles, readTree } from '../git/read-tree.js';
import { type PathTest, globProblem, matchGlobs } from '../system/match-globs.js';
import type { ProbeContext } from './probe.js';

/** Tells which of `paths` a build may make, although git does not have them: ignored, declared, or with a template. */
export async function loadBuildOutputs(
  { repo, change, declared }: ProbeContext,
  paths: readonly string[],
): Promise<PathTest> {
  const tree = await readTree(repo, change.head);
  const lists = [...new Set(paths.flatMap(foldersOf))].map((folder) => `${folder}.gitignore`);
  const ignored = [...(await readFiles(repo, change.head, lists))].flatMap(([list, lines]) => {
    if (typeof lines === 'string') return [];
    const folder = list.slice(0, -'.gitignore'.length);
    const matches = matchGlobs(lines.flatMap(globOf));
    return (path: string) => path.startsWith(folder) && matches(path.slice(folder.length));
  });
  const tests = [matchGlobs(declared.generated.map(({ path }) => path)), ...ignored];
  const hasTemplate = (path: string): boolean =>
    ['in', 'am', 'example', 'sample', 'template', 'dist'].some((ending) => tree.has(`${path}.${ending}`));
  return (path) => hasTemplate(path) || tests.some((test) => test(path));
}

/** The folders that hold a path, from the nearest to the root, as prefixes: `a/b/`, `a/` and the empty one. */
export function foldersOf(path: string): string[] {
  return [...[...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1)).reverse(), ''];
}

function globOf(line: string): string[] {
  const [, not = '', pattern = ''] = /^(!?)([^#].{0,200})$/.exec(line.trim()) ?? [];
  if (globProblem(pattern) !== null) return [];
  return [not + (/\/./.test(pattern) ? pattern : `**/${pattern}`)];
}

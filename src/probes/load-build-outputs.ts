import { readTree } from '../git/read-tree.js';
import { type PathTest, matchGlobs } from '../system/match-globs.js';
import type { ProbeContext } from './probe.js';
import { readIgnored } from './read-ignored.js';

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

import type { Edge, ImportGraph } from '../../../syntax/imports/import-graph.js';
import { importRulesOf } from '../../../syntax/languages.js';
import type { Links } from './cyclic-groups.js';

/** The files that an import loads along with the importer, if a cycle through them would do harm. */
export function loadedBy({ from, to, runs, rules }: Edge): string[] {
  const { cycles } = rules;
  if (!cycles || runs !== 'load' || !to.certain) return [];
  return to.files.filter((file) => file !== from && importRulesOf(file) === rules && !cycles.isHarmless?.(from, file));
}

/** Follows what `starts` load, a level at a time. It is not `whole` if it stopped at `maxFiles`. */
export async function walkImports(
  graph: ImportGraph,
  starts: readonly string[],
  maxFiles: number,
): Promise<{ links: Links; whole: boolean }> {
  const links = new Map<string, string[]>();
  let level = [...new Set(starts)];
  while (level.length > 0 && links.size < maxFiles) {
    const batch = level.slice(0, maxFiles - links.size);
    for (const file of batch) links.set(file, []);
    for (const edge of await graph.edgesOf(batch)) links.get(edge.from)?.push(...loadedBy(edge));
    level = [...new Set(level.flatMap((file) => links.get(file) ?? file))].filter((file) => !links.has(file));
  }
  return { links, whole: level.length === 0 };
}

import { EXECUTABLE, readTree } from '../../../git/read-tree.js';
import { searchTree } from '../../../git/search-tree.js';
import type { ImportGraph } from '../../../syntax/imports/import-graph.js';
import { importRulesOf, languageOf } from '../../../syntax/languages.js';
import { groupBy } from '../../../system/group-by.js';
import type { ProbeContext } from '../../probe.js';
import { graphsOf } from './graphs-of.js';

/** Up to this many files are named to git, which spares a partial clone from fetching the others. */
const MOST_NAMED = 300;

/** The files of the head that may import one of `gone`, found by text and without parsing. */
export async function findImporters(context: ProbeContext, gone: readonly string[]): Promise<string[]> {
  const { repo, change } = context;
  const tree = await readTree(repo, change.head);
  // A script with no extension is known only by its first line.
  const isScript = (path: string): boolean => tree.get(path)?.mode === EXECUTABLE && !/\.[^/]*$/.test(path);
  const sources = [...tree.keys()].filter((path) => languageOf(path, []) || isScript(path));
  const patterns = new Set<string>();
  const searched: string[] = [];
  for (const paths of groupBy(sources, (path) => languageOf(path, [])?.name ?? '').values()) {
    const rules = importRulesOf(paths[0] ?? '', ['#!/bin/sh']);
    const mentions = rules?.mentions(gone, await graphsOf(context).base.project(rules)) ?? [];
    for (const pattern of mentions) patterns.add(pattern);
    if (mentions.length > 0) for (const path of paths) searched.push(path);
  }
  if (patterns.size === 0) return [];
  const wanted = new Set([...searched, ...sources.filter(isScript)]);
  const paths = wanted.size <= MOST_NAMED ? [...wanted] : [];
  const { matches, whole } = await searchTree(repo, change.head, { patterns: [...patterns], paths });
  if (!whole) return [...wanted];
  const [importers, isGone] = [new Set<string>(), new Set(gone)];
  for (const { path, text } of matches) {
    if (!wanted.has(path) || importers.has(path)) continue;
    const files = await leadsTo(text, path, graphsOf(context).base);
    if (files?.some((file) => isGone.has(file)) ?? true) importers.add(path);
  }
  return [...importers];
}

/** Null when only parsing can tell. A name such as `index` is in many imports of other files. */
async function leadsTo(match: string, from: string, base: ImportGraph): Promise<string[] | null> {
  const rules = importRulesOf(from);
  const specifier = rules?.specifierIn?.(match);
  return rules && specifier !== undefined ? rules.resolve({ specifier }, from, await base.project(rules)).files : null;
}

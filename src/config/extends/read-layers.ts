import { readTree } from '../../git/index.js';
import { folderOf, join, nameOf, objectOf, shortSha } from '../../system/index.js';
import { LENS_FOLDER, lensNameOf } from '../find-files.js';
import { readSources } from '../read-sources.js';
import type { Checked, Problem, Source } from '../source.js';
import { type YamlDocument, readYaml } from '../yaml/parse-yaml.js';
import { type Origin, fetchOrigin } from './fetch-origin.js';
import { extendsField } from './reference.js';

export const MAX_EXTENDS_DEPTH = 5;
export const MAX_EXTENDED_FILES = 20;

export interface LensFile {
  name: string;
  source: Checked<Source>;
}

/** An extended config, with the lens files beside it. */
export interface Layer {
  origin: Origin;
  path: string;
  /** Its name in messages. */
  file: string;
  document: YamlDocument;
  lenses: LensFile[];
}

interface Walk {
  base: Origin;
  layers: Layer[];
  problems: Problem[];
  /** Configs and lens folders, so that what is reached twice applies once, at its first place. */
  seen: Set<string>;
  files: number;
}

interface Link {
  key: string;
  file: string;
}

/**
 * Reads all that `document` extends, each file after those that it extends itself. `path` is null for a config that is
 * not in the base. Throws a `UserError` for a repository that cannot be fetched.
 */
export async function readLayers(
  base: Origin,
  { document, path }: { document: YamlDocument; path: string | null },
): Promise<{ layers: Layer[]; problems: Problem[] }> {
  const walk: Walk = { base, layers: [], problems: [], seen: new Set([keyOf(base, LENS_FOLDER)]), files: 0 };
  await follow(walk, base, document, [{ key: path === null ? '' : keyOf(base, path), file: path ?? '' }]);
  return walk;
}

async function follow(walk: Walk, holder: Origin, document: YamlDocument, chain: readonly Link[]): Promise<void> {
  // The schema of the whole file says what is wrong with an entry.
  const references = extendsField.safeParse(objectOf(document.data).extends ?? []).data ?? [];
  for (const [i, { path, from }] of references.entries()) {
    const problemOf = (message: string): Problem => document.problemAt(['extends', i], message);
    const origin = from ? await fetchOrigin(walk.base.repo, from, problemOf) : holder;
    const link = { key: keyOf(origin, path), file: nameIn(origin, path) };
    const isCycle = chain.some(({ key }) => key === link.key);
    if (!isCycle && walk.seen.has(link.key)) continue;
    walk.seen.add(link.key);
    walk.files++;
    const refusal = isCycle ? cycleOf(chain, link) : (pastLimit(walk, chain) ?? (await absence(origin, path)));
    if (refusal === null) await readLayer(walk, origin, path, [...chain, link]);
    else walk.problems.push(problemOf(refusal));
    if (walk.files > MAX_EXTENDED_FILES) return;
  }
}

async function readLayer(walk: Walk, origin: Origin, path: string, chain: readonly Link[]): Promise<void> {
  const tree = await readTree(origin.repo, origin.commit);
  const folder = join(folderOf(path), 'lenses');
  const beside = [...tree.keys()].filter(
    (each) => each === folder || (folderOf(each) === folder && each.endsWith('.md')),
  );
  const [config, ...sources] = await readSources(origin.repo, tree, [path, ...beside], (each) => nameIn(origin, each));
  const { value: document, problems = [] } = config?.value ? readYaml(config.value) : { ...config, value: null };
  walk.problems.push(...problems);
  if (!document) return;
  await follow(walk, origin, document, chain);
  const isFirst = !walk.seen.has(keyOf(origin, folder));
  walk.seen.add(keyOf(origin, folder));
  const lenses = isFirst ? sources.map((source, i) => ({ name: lensNameOf(beside[i] ?? ''), source })) : [];
  walk.layers.push({ origin, path, file: nameIn(origin, path), document, lenses });
}

function keyOf({ commit }: Origin, path: string): string {
  return `${commit}:${path}`;
}

function nameIn({ from }: Origin, path: string): string {
  return from ? `${from.repository}/${path}@${from.ref}` : path;
}

function cycleOf(chain: readonly Link[], link: Link): string {
  const circle = [...chain.slice(chain.findIndex(({ key }) => key === link.key)), link];
  return `The files extend each other in a circle: ${circle.map(({ file }) => file).join(' → ')}. Remove one entry.`;
}

function pastLimit({ files }: Walk, chain: readonly Link[]): string | null {
  if (files > MAX_EXTENDED_FILES) return `More than ${MAX_EXTENDED_FILES} files are extended. Join some of them.`;
  if (chain.length <= MAX_EXTENDS_DEPTH) return null;
  return `The files extend each other more than ${MAX_EXTENDS_DEPTH} deep. List them side by side.`;
}

async function absence({ repo, commit, from }: Origin, path: string): Promise<string | null> {
  const tree = await readTree(repo, commit);
  if (tree.has(path)) return null;
  const stem = (each: string): string =>
    nameOf(each)
      .replace(/\.ya?ml$/i, '.yaml')
      .toLowerCase();
  const like = [...tree.keys()].find((each) => stem(each) === stem(path));
  const where = `${from ? `${from.repository}@${from.ref}` : 'The base'} (${shortSha(commit)})`;
  const cure = like
    ? `Paths start at the repository's root: did you mean ${like}?`
    : `Correct the path, or ${from ? 'push' : 'merge'} the file first.`;
  return `${where} has no file ${path}. ${cure}`;
}

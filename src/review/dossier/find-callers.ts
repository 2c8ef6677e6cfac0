import type { ChangedFile } from '../../git/change.js';
import { isSourcePath, isTestPath } from '../../git/file-kinds.js';
import { searchTree } from '../../git/search-tree.js';
import { readFunctions } from '../../syntax/read-functions.js';
import type { Sources } from '../sources.js';

/** Where a function that the change edits or removes is named at the head. */
export interface Callers {
  path: string;
  name: string;
  places: { path: string; line: number; text: string }[];
  total: number;
}

const MOST_NAMES = 24;
const MOST_FILES = 30;
const PLACES_SHOWN = 5;
/** A name that stands in more places than this is a common word, or too widely used for a few to tell anything. */
const MOST_PLACES = 40;

/** By name, so some places may mean another function. */
export async function findCallers(sources: Sources): Promise<Callers[]> {
  const { repo, change } = sources;
  const edited = change.files.filter(({ path }) => !isTestPath(path)).slice(0, MOST_FILES);
  const changed = (await Promise.all(edited.map(changedFunctions))).flat().slice(0, MOST_NAMES);
  if (changed.length === 0) return [];
  const patterns = [...new Set(changed.map(({ name }) => name))];
  const { matches } = await searchTree(repo, change.head, { patterns, fixed: true, wholeWords: true });

  const found = changed.map(({ path, name, own }) => {
    const isOwn = (at: { path: string; line: number }): boolean => at.path === path && own.includes(at.line);
    const uses = matches.filter((match) => match.text === name && isSourcePath(match.path) && !isOwn(match));
    const lines = [...new Map(uses.map((use) => [`${use.line}:${use.path}`, use])).values()];
    const codeFirst = lines.toSorted((a, b) => Number(isTestPath(a.path)) - Number(isTestPath(b.path)));
    return {
      path,
      name,
      total: lines.length,
      places: lines.length > MOST_PLACES ? [] : codeFirst.slice(0, PLACES_SHOWN),
    };
  });
  const paths = [...new Set(found.flatMap(({ places }) => places.map(({ path }) => path)))].slice(0, MOST_FILES);
  const files = await sources.files(change.head, paths);
  const withText = (place: Callers['places'][number]): Callers['places'] => {
    const lines = files.get(place.path);
    return typeof lines === 'object' ? [{ ...place, text: lines[place.line - 1]?.trim() ?? '' }] : [];
  };
  return found
    .map((each) => ({ ...each, places: each.places.flatMap(withText) }))
    .filter(({ places }) => places.length > 0);
}

/** `own` is the line on which the function is declared now. */
async function changedFunctions(file: ChangedFile): Promise<{ path: string; name: string; own: number[] }[]> {
  if (file.before.length === 0 || file.hunks.length === 0) return [];
  const [before, after] = await Promise.all([
    readFunctions(file.path, file.before),
    readFunctions(file.path, file.after),
  ]);
  const touched = (before ?? []).filter(({ line, endLine }) =>
    file.hunks.some(({ oldStart, oldCount }) => oldStart <= endLine && oldStart + oldCount > line),
  );
  const names = new Set(touched.flatMap(({ name }) => /[A-Za-z_$][\w$]{3,}$/.exec(name.slice(-200)) ?? []));
  return [...names].map((name) => ({
    path: file.path,
    name,
    own: (after ?? []).filter((span) => span.name.endsWith(name)).map(({ line }) => line),
  }));
}

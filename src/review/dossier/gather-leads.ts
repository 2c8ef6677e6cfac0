import { type ChangedFile, GitError, dayOf, isSourcePath, isTestPath, searchTree } from '../../git/index.js';
import { readFunctions } from '../../languages/index.js';
import { type Leads, readLeads } from '../../probes/index.js';
import { clip, listSome, shortSha } from '../../system/index.js';
import type { Sources } from '../sources.js';
import { oneLine, shownPath } from './layout.js';

/** Something about a changed file that a lens would otherwise spend tool calls on. */
interface Lead {
  path: string;
  text: string;
}

export async function gatherLeads(sources: Sources): Promise<Lead[]> {
  const [{ origins, companions }, callers] = await Promise.all([
    readLeads(sources),
    // Leads are a help, and a lens can search for itself.
    findCallers(sources).catch((error: unknown) => (error instanceof GitError ? [] : Promise.reject(error))),
  ]);
  const leads = [...origins.map(originLead), ...companions.map(companionLead), ...callers.map(callersLead)];
  // A renamed file's origins are known by its old name.
  const pathNow = async (path: string): Promise<string> => (await sources.changed(path))?.path ?? path;
  return Promise.all(
    leads.map(async ({ path, text }) => ({ path: await pathNow(path), text: await sources.redactor.text(text) })),
  );
}

function originLead({ path, lines, commit }: Leads['origins'][number]): Lead {
  const ranges = listSome(lines.map(([first, last]) => (first === last ? `${first}` : `${first}-${last}`)));
  const why = clip(oneLine(commit.message.replace(/\s+/g, ' ')), 300);
  return {
    path,
    text: `- ${shownPath(path)}, base lines ${ranges}, from ${shortSha(commit.sha)} (${dayOf(commit)}): ${why}`,
  };
}

function companionLead({ path, companion, together, of }: Leads['companions'][number]): Lead {
  const [one, other] = [path, companion].map(shownPath);
  return {
    path,
    text: `- ${other} changed in ${together} of the last ${of} commits to ${one}, but not in this change.`,
  };
}

function callersLead({ path, name, places, total }: Callers): Lead {
  const shown = places.map((at) => `    ${shownPath(at.path)}:${at.line} | ${clip(oneLine(at.text), 160)}`);
  return {
    path,
    text: [`- ${name}, changed in ${shownPath(path)}, is named on ${total} other lines:`, ...shown].join('\n'),
  };
}

/** Where a function that the change edits or removes is named at the head. */
interface Callers {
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
async function findCallers(sources: Sources): Promise<Callers[]> {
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

import { GitError } from '../../git/git.js';
import { dayOf } from '../../git/read-commits.js';
import { type Leads, readLeads } from '../../probes/history/leads.js';
import { clip, listSome, shortSha } from '../../system/words.js';
import type { Sources } from '../sources.js';
import { type Callers, findCallers } from './find-callers.js';
import { oneLine, shownPath } from './layout.js';

/** Something about a changed file that a lens would otherwise spend tool calls on. */
export interface Lead {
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

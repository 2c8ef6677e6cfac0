import type { Commit } from '../../git/change.js';
import { dayOf } from '../../git/read-commits.js';
import { clip, listSome, plural, shortSha } from '../../system/words.js';
import type { Hit } from '../probe.js';
import type { Undoing } from './find-undone.js';
import { reasonOf } from './parse-revert.js';
import { placeOf } from './place-of.js';

export interface Undone {
  commit: Commit;
  title: string;
  places: Undoing[];
  /** Whether there are signs that the author knows. */
  excused: boolean;
}

const MESSAGE_LENGTH = 600;
const COMMITS_SHOWN = 8;

export function describeFix({ commit, title, places, excused }: Undone): Hit[] {
  const id = shortSha(commit.sha);
  const body = [
    `This change puts ${pathsOf(places)} back to how the code was before ${id} fixed it on ${dayOf(commit)}:`,
    quote(commit),
    `Keep the fix. If it is no longer needed, say why in the description or a commit message, and cite ${id}.`,
  ];
  return hitAt(places, `Undoes the fix "${clip(title, 80)}"`, body, [commit], excused);
}

/** A stale tree has one cause and one cure, however many commits it loses. */
export function describeStale(undone: readonly Undone[]): Hit[] {
  const [first] = undone;
  if (first === undefined) return [];
  const lines = undone
    .slice(0, COMMITS_SHOWN)
    .map(
      ({ commit, title, places }) =>
        `- ${shortSha(commit.sha)}, ${dayOf(commit)}: ${clip(title, 120)}, in ${pathsOf(places)}`,
    );
  const body = [
    'This change takes back recent work without saying so, as happens when files are copied from an older checkout:',
    lines.join('\n'),
    ...(undone.length === 1 && reasonOf(first.commit.message) ? [quote(first.commit)] : []),
    'Take these files from the base branch and make your edits again. If the revert is meant, say so, and cite the commit.',
  ];
  const what = undone.length === 1 ? `"${clip(first.title, 80)}"` : plural(undone.length, 'recent commit');
  return hitAt(
    first.places,
    `Silently reverts ${what}`,
    body,
    undone.map(({ commit }) => commit),
    undone.every(({ excused }) => excused),
  );
}

function hitAt(
  places: readonly Undoing[],
  title: string,
  body: string[],
  commits: readonly Commit[],
  excused: boolean,
): Hit[] {
  const shas = commits.map(({ sha }) => sha);
  return places
    .slice(0, 1)
    .map(({ file, hunk }) => ({ title, body: body.join('\n\n'), ...placeOf(file, hunk), commits: shas, excused }));
}

function quote({ subject, message }: Commit): string {
  const reason = reasonOf(message);
  return `> ${clip(subject, 200)}${reason ? `\n>\n> ${clip(reason, MESSAGE_LENGTH)}` : ''}`;
}

function pathsOf(places: readonly Undoing[]): string {
  return listSome(
    places.map(({ file }) => `\`${file.path}\``),
    3,
  );
}

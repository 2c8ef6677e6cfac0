import { posix } from 'node:path';
import { foldersAbove } from '../../../system/repo-paths.js';
import { isProsePath } from '../../prose.js';
import type { Mention } from './mentions-in.js';
import type { Removal, Removals } from './removals-of.js';

/** Names that any project may have. In a manual, they are the reader's files. */
const COMMON_NAME =
  /^(\..*|(index|main|app|server|config|setup|test|utils?|package|tsconfig|requirements|pyproject|tox|__init__)\.\w+|.*\.config\.\w+)$/;

/** The removed path that a mention in the file `from` means; null if it can mean one that exists. */
export function resolveMention(removals: Removals, from: string, mention: Mention): Removal | null {
  const { gone, goneNames, present } = removals;
  const { text, isLink, isPlace } = mention;
  const folders = foldersAbove(from).toReversed();
  const starts = text.startsWith('/') ? [''] : isLink ? folders.slice(0, 1) : folders;
  const meanings = starts.map((folder) => posix.join(folder, text.replace(/^\//, '')).replace(/\/$/, ''));
  if (meanings.some((path) => present.has(path))) return null;
  const removal = meanings.map((path) => gone.get(path)).find(Boolean) ?? null;
  if (isLink || isPlace) return removal;
  // Outside a link, `/docs` is a route or a folder of the machine.
  if (text.startsWith('/')) return from.endsWith('CODEOWNERS') ? removal : null;
  if (text.includes('/')) return removal;

  const named = goneNames.get(text);
  if (named === undefined || !/\.|.file$/.test(text)) return null;
  const isBeside = posix.dirname(named.path) === posix.dirname(from);
  return !COMMON_NAME.test(text) || isBeside || (removal && !isProsePath(from)) ? named : null;
}

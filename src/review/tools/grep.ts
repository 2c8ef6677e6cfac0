import { runInNewContext } from 'node:vm';
import * as z from 'zod/mini';
import { readTree, searchTree } from '../../git/index.js';
import { described, optionalText } from '../../models/index.js';
import { MASK, clip, matchGlobs, shortSha } from '../../system/index.js';
import { oneLine, shownPath } from '../dossier/layout.js';
import { cleanPath, commitOf, defineTool, refInput } from './define-tool.js';

const MOST_LINES = 80;

export const grep = defineTool({
  name: 'grep',
  description: 'Finds the lines that match a pattern, in all text files of any commit. A match cannot span lines.',
  input: {
    pattern: described(z.string(), 'An extended regular expression'),
    path: optionalText('A file, folder or glob to search in'),
    ref: refInput,
    fixed: described(z.optional(z.boolean()), 'Take the pattern as plain text'),
    ignoreCase: z.optional(z.boolean()),
  },
  async run({ pattern, ref, fixed, ignoreCase, ...input }, sources) {
    const path = cleanPath(input.path);
    const commit = await commitOf(sources, ref);
    const isGlob = /[*?{]/.test(path) && !(await readTree(sources.repo, commit)).has(path);
    const wanted = isGlob ? matchGlobs([path.includes('/') ? path : `**/${path}`]) : () => true;
    // POSIX has no `\d`, and models write it all the time.
    const patterns = [fixed ? pattern : pattern.replace(/(?<!\\)\\d/g, '[0-9]')];
    const paths = isGlob || path === '' ? [] : [path];
    const { matches: all, whole } = await searchTree(sources.repo, commit, { patterns, fixed, ignoreCase, paths });

    const found = all.filter((match) => wanted(match.path));
    const files = await sources.files(commit, [...new Set(found.map((match) => match.path))].slice(0, MOST_LINES));
    const lines = new Set<string>();
    for (const match of found) {
      const file = files.get(match.path);
      const line = typeof file === 'object' ? file[match.line - 1] : undefined;
      if (line === undefined) continue;
      // A match inside a masked value would give the secret away, one guess at a time.
      if (line.includes(MASK) && !line.includes(match.text) && (fixed || !matches(pattern, line, ignoreCase))) continue;
      lines.add(`${shownPath(match.path)}:${match.line} | ${clip(oneLine(line.trim()), 300)}`);
    }
    const cut = !whole || lines.size > MOST_LINES || found.some((match) => !files.has(match.path));
    return [
      `${lines.size === 0 ? 'No matches' : 'Matches'} at ${shortSha(commit)}${path ? ` in ${shownPath(path)}` : ''}.`,
      ...[...lines].slice(0, MOST_LINES),
      ...(cut ? ['[There may be more. Narrow the pattern or the path.]'] : []),
    ];
  },
});

/** The pattern is a model's, so it may not be valid here, and may take for ever. */
function matches(pattern: string, line: string, ignoreCase = false): boolean {
  try {
    const expression = new RegExp(pattern, ignoreCase ? 'i' : '');
    return runInNewContext('expression.test(line)', { expression, line }, { timeout: 200 }) === true;
  } catch {
    return false;
  }
}

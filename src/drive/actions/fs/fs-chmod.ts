import { lstat, readdir } from 'node:fs/promises';
import { join, posix } from 'node:path';
import picomatch from 'picomatch';
import { expected, glob, text } from '../../../config/parsing.js';
import { StepFailure, followInside } from '../../../sandbox/index.js';
import { listSome, matchGlobs, plural } from '../../../system/index.js';
import { BREADTH } from '../action.js';
import { type Action, defineAction } from '../define-action.js';
import { listParameter, pathProblem, textParameter } from '../parameters.js';
import { withFile } from './workspace-files.js';

const A_MODE = 'a mode such as +x, go-w or 755';
const modeField = text(A_MODE, (value) => (isMode(value) ? null : expected(A_MODE, value)));
const patternField = text(
  'a path pattern',
  (value) => pathProblem(value) ?? glob.safeParse(value).error?.issues[0]?.message ?? null,
);

export const fsChmod: Action = defineAction({
  type: 'fs.chmod',
  description: 'Changes the mode of files. Fails if a pattern matches no file.',
  confined: true,
  traits: { breadth: BREADTH.edits, editsFiles: true },
  parameters: {
    paths: listParameter("Patterns from the workspace's root. One that starts with ! leaves files out", patternField),
    mode: textParameter('Such as +x, go-w or 755', modeField),
  },
  limits: {},
  async run({ paths, mode }, _, { shell: { workspace } }) {
    const exclusions = paths.filter((pattern) => pattern.startsWith('!'));
    const files = new Set<string>();
    for (const pattern of paths.filter((candidate) => !exclusions.includes(candidate))) {
      const near = await filesUnder(workspace, posix.normalize(picomatch.scan(pattern, { unescape: true }).base));
      const matched = near.filter(matchGlobs([pattern, ...exclusions]));
      if (matched.length === 0) {
        throw new StepFailure(`"${pattern}" matches no file. Correct the pattern, or commit the files that it is for.`);
      }
      for (const path of matched) files.add(path);
    }
    if (files.size === 0) throw new StepFailure('Every pattern starts with "!". Add one for the files to change.');
    for (const path of files) {
      await withFile(workspace, path, 'read', async (file) => file.chmod(changeMode((await file.stat()).mode, mode)));
    }
    return { output: `Set ${mode} on ${plural(files.size, 'file')}: ${listSome([...files].sort())}.` };
  },
});

/** The plain files at or under a path. Links that are met on the way down are passed over. */
async function filesUnder(root: string, path: string): Promise<string[]> {
  const walk = async (full: string, name: string): Promise<string[]> => {
    const entries = (await readdir(full, { withFileTypes: true })).filter((entry) => !/^\.git$/i.test(entry.name));
    const found = entries.map(async (entry) => {
      const child = posix.join(name, entry.name);
      return entry.isDirectory() ? walk(join(full, entry.name), child) : entry.isFile() ? [child] : [];
    });
    return (await Promise.all(found)).flat();
  };
  const start = await followInside(root, path);
  const stats = await lstat(start).catch(() => null);
  return stats?.isDirectory() ? walk(start, path) : stats?.isFile() ? [path] : [];
}

const OCTAL = /^0?[0-7]{3}$/;
const CLAUSE = /^([ugoa]*)([-+=])([rwx]+)$/;
const BITS: Record<string, number> = { u: 0o700, g: 0o070, o: 0o007, a: 0o777, r: 0o444, w: 0o222, x: 0o111 };

/** Set-id and sticky bits are not among the modes: the host sets them, on files that a step wrote. */
function isMode(mode: string): boolean {
  return OCTAL.test(mode) || mode.split(',').every((clause) => CLAUSE.test(clause));
}

/** As chmod does under the umask 022, whatever this machine's is. */
export function changeMode(current: number, mode: string): number {
  if (OCTAL.test(mode)) return Number.parseInt(mode, 8);
  return mode.split(',').reduce((bits, clause) => {
    const [, who = '', operator, what = ''] = CLAUSE.exec(clause) ?? [];
    const named = (bitsOf(who) || 0o755) & bitsOf(what);
    if (operator === '-') return bits & ~named;
    return (operator === '=' ? bits & ~bitsOf(who || 'a') : bits) | named;
  }, current & 0o777);
}

function bitsOf(letters: string): number {
  return letters.split('').reduce((bits, letter) => bits | (BITS[letter] ?? 0), 0);
}

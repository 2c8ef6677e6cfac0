import { posix } from 'node:path';
import picomatch from 'picomatch';
import { CONFIG_FILE } from '../../config/index.js';
import { type GateWorkflow, WORKFLOW_FOLDER } from './gate-workflows.js';

/** GitHub reads the first that exists. */
export const CODE_OWNERS = ['.github/CODEOWNERS', 'CODEOWNERS', 'docs/CODEOWNERS'] as const;

export interface Owners {
  /** The file that names them, or that should. */
  file: string;
  /** The lines that it lacks. */
  missing: string[];
}

/**
 * Any workflow can set the status, so a new one needs an owner too, as does the file that names the owners. `extended`
 * are the entries of `extends`, of which those in this repository are part of the gate.
 */
export function judgeOwners(
  found: ReadonlyMap<string, readonly string[]>,
  workflows: readonly GateWorkflow[],
  extended: readonly string[],
): Owners {
  const file = CODE_OWNERS.find((path) => found.has(path)) ?? CODE_OWNERS[0];
  const guarded = {
    [`/${WORKFLOW_FOLDER}/`]: [`${WORKFLOW_FOLDER}/any.yml`, ...workflows.map(({ path }) => path)],
    '/.review-swarm/': [CONFIG_FILE],
    ...Object.fromEntries(extended.flatMap(ownSettings)),
    [`/${file}`]: [file],
  };
  const open = Object.entries(guarded).filter(
    ([, paths]) => !paths.every((path) => hasOwner(found.get(file) ?? [], path)),
  );
  return { file, missing: open.map(([pattern]) => `${pattern} @YOUR-ORG/YOUR-TEAM`) };
}

/** A pattern for an extended file and one for the lenses beside it, each with a path that it must cover. */
function ownSettings(entry: string): [string, string[]][] {
  if (!entry.startsWith('./') || entry.startsWith('./.review-swarm/')) return [];
  const path = posix.normalize(entry);
  const lenses = posix.join(posix.dirname(path), 'lenses');
  return [
    [`/${path}`, [path]],
    [`/${lenses}/`, [`${lenses}/any.md`]],
  ];
}

/** Whether a CODEOWNERS file gives `path` an owner. The last rule that matches counts, and it may name nobody. */
export function hasOwner(codeOwners: readonly string[], path: string): boolean {
  const rules = codeOwners.map((line) =>
    line
      .replace(/(^|\s)#.*/, '')
      .trim()
      .split(/\s+/),
  );
  const [, ...owners] = rules.findLast(([pattern]) => pattern && matches(pattern, path)) ?? [];
  return owners.some((owner) => owner.includes('@') && !owner.startsWith('@YOUR-'));
}

/** As in .gitignore, but with no negation or ranges, and `folder/*` stops at that folder's own files. */
function matches(pattern: string, path: string): boolean {
  const bare = pattern.replace(/^\/|\/$/g, '');
  if (bare === '') return false;
  const glob = /\/./.test(pattern) ? bare : `**/${bare}`;
  const globs = pattern.endsWith('/*') ? [glob] : [glob, `${glob}/**`];
  return picomatch.isMatch(path, globs, { dot: true, nonegate: true, nobrace: true, nobracket: true, noextglob: true });
}

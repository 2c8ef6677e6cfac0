import { StepFailure } from '../../sandbox/index.js';
import { fillText } from '../templates/fill-templates.js';

/** An agent parks the run by writing its question here. It is in every scope. */
export const NEEDS_HUMAN = 'ops/NEEDS_HUMAN.md';

/** Why an entry cannot be part of a scope, or null. */
export function scopeProblem(entry: string): string | null {
  const segments = segmentsOf(entry);
  if (segments.every((segment) => /^\*+$/.test(segment))) {
    return `"${entry}" is the whole repository, which is no scope. Name the files and folders that may change.`;
  }
  if (entry.startsWith('/') || segments.includes('..')) return `"${entry}" is not a path inside the repository.`;
  return tidyScope(entry).includes('*')
    ? `"${entry}" is a pattern. Name files and folders: a folder covers all in it.`
    : null;
}

/** `./src/**` is `src`. */
export function tidyScope(entry: string): string {
  return segmentsOf(entry)
    .join('/')
    .replace(/\/\*\*$/, '');
}

/** Fills in the run's variables, and holds what results to the rules of a scope. */
export function fillPaths(written: readonly string[], vars: Readonly<Record<string, string>>): string[] {
  return written.map((entry) => {
    const path = fillText(entry, new Map(Object.entries(vars))).trim();
    const problem = scopeProblem(path);
    if (problem !== null) throw new StepFailure(`${entry} cannot be used: ${problem}`);
    return tidyScope(path);
  });
}

export function isInScope(path: string, scope: readonly string[]): boolean {
  return isUnder(path, [NEEDS_HUMAN, ...scope]);
}

/** By whole segments: `src` covers `src/a.ts`, and not `src-old/a.ts`. */
export function isUnder(path: string, entries: readonly string[]): boolean {
  return entries.some((entry) => path === entry || path.startsWith(`${entry}/`));
}

function segmentsOf(entry: string): string[] {
  return entry.split('/').filter((segment) => segment !== '' && segment !== '.');
}

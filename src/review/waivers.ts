import type { Config, Waiver } from '../config/index.js';
import type { Finding, ProbeContext } from '../probes/index.js';
import { type PathTest, matchGlobs } from '../system/index.js';

const pathTests = new WeakMap<readonly string[], PathTest>();

/** With no patterns, every place counts. With some, a finding that is in no file does not. */
export function liesIn(path: string | null, globs: readonly string[] | undefined): boolean {
  if (!globs) return true;
  const test = pathTests.get(globs) ?? matchGlobs(globs);
  pathTests.set(globs, test);
  return path !== null && test(path);
}

export function isWaivedBy(waiver: Waiver, { id, rule, path }: Pick<Finding, 'id' | 'rule' | 'path'>): boolean {
  return (waiver.id ?? id) === id && names(waiver, rule) && liesIn(path, waiver.paths);
}

/** How a rule's `paths` and waivers divide the repository. Undefined if they do not. */
export function scopesOf({ rules, waivers }: Config, rule: string): ProbeContext['scopeOf'] {
  const { paths } = rules.get(rule) ?? {};
  const byPath = waivers.filter((waiver) => waiver.paths && !waiver.id && names(waiver, rule));
  if (!paths && byPath.length === 0) return undefined;
  return (path) =>
    liesIn(path, paths) ? byPath.flatMap((each, i) => (liesIn(path, each.paths) ? i : [])).join() : null;
}

/** A linter's name stands for all of its rules, and linters differ in how they spell case. */
function names({ rule: named }: Waiver, rule: string): boolean {
  if (named === undefined) return true;
  const [wanted, found] = [named.toLowerCase(), rule.toLowerCase()];
  return wanted === found || (wanted.split('/').length === 2 && found.startsWith(`${wanted}/`));
}

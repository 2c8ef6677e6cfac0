import { type ChangeEntry, SUBMODULE, SYMLINK } from '../../git/index.js';
import type { DenyList } from './deny-list.js';
import { isInScope } from './scope.js';

interface GuardedDiff {
  entries: readonly ChangeEntry[];
  /** Each side's links, by path. They are needed only if a link has changed. */
  links: { before: ReadonlyMap<string, string>; after: ReadonlyMap<string, string> };
}

/** Each way in which a diff is not allowed, as a sentence. With a null `scope`, only the deny list counts. */
export function judgeDiff({ entries, links }: GuardedDiff, deny: DenyList, scope: readonly string[] | null): string[] {
  const ofPaths = touchedPaths(entries).flatMap((path) => {
    if (deny.covers(path)) return `${path} is on the deny list.`;
    return scope === null || isInScope(path, scope) ? [] : `${path} is outside the scope (${scope.join(', ')}).`;
  });
  const ofEntries = entries.flatMap(({ path, oldPath, status, newMode }) => {
    if (status === 'copied' && oldPath !== null && deny.covers(oldPath))
      return `${path} is a copy of ${oldPath}, which is on the deny list.`;
    if (newMode === SUBMODULE) return `${path} is a submodule, whose content cannot be checked.`;
    return newMode === SYMLINK && deny.leadsTo(path)
      ? `${path} is a link in place of a folder that holds denied paths.`
      : [];
  });
  // One link can change where another leads.
  const ofLinks = [...links.after].flatMap(([path, target]) => {
    const end = followLink(path, links.after);
    if (links.before.get(path) === target && followLink(path, links.before) === end) return [];
    if (end === null) return `${path} is a link that leaves the repository.`;
    return deny.covers(end) ? `${path} is a link to ${end}, which is on the deny list.` : [];
  });
  return [...new Set([...ofPaths, ...ofEntries, ...ofLinks])];
}

/** A rename touches both its paths. A copy leaves its source as it was. */
export function touchedPaths(entries: readonly ChangeEntry[]): string[] {
  return [
    ...new Set(
      entries.flatMap(({ path, oldPath, status }) =>
        status === 'renamed' && oldPath !== null ? [oldPath, path] : [path],
      ),
    ),
  ];
}

const MOST_HOPS = 40;

/**
 * Where a path leads among the links of a tree, given as path and target. Null if it leaves the tree, or never arrives.
 */
function followLink(path: string, links: ReadonlyMap<string, string>): string | null {
  const arrived: string[] = [];
  const ahead = path.split('/');
  let hops = 0;
  for (let segment = ahead.shift(); segment !== undefined; segment = ahead.shift()) {
    if (segment === '' || segment === '.') continue;
    if (segment === '..') {
      if (arrived.pop() === undefined) return null;
      continue;
    }
    const target = links.get([...arrived, segment].join('/'));
    if (target === undefined) arrived.push(segment);
    else if (/^([/\\]|[a-z]:)/i.test(target) || ++hops > MOST_HOPS) return null;
    else ahead.unshift(...target.split('/'));
  }
  return arrived.join('/');
}

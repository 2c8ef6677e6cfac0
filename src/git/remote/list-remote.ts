import type { Repository } from '../open-repository.js';
import type { Remote } from '../target.js';
import { TARGET, reachRemote } from './reach-remote.js';

/** What the remote's refs point at, by full name. A pattern is a full name, or a prefix that ends in `*`. */
export async function listRemote(
  repo: Repository,
  remote: Remote,
  patterns: readonly string[],
): Promise<Map<string, string>> {
  if (patterns.length === 0) return new Map();
  const listing = await reachRemote(repo, remote).text(['ls-remote', TARGET, ...patterns]);
  // Git also matches a pattern against the end of a longer name.
  const isWanted = (ref: string): boolean =>
    patterns.some((pattern) => (pattern.endsWith('*') ? ref.startsWith(pattern.slice(0, -1)) : ref === pattern));
  const refs = [...listing.matchAll(/^(\w+)\t(.+)$/gm)].map(([, sha = '', ref = '']) => [ref, sha] as const);
  return new Map(refs.filter(([ref]) => isWanted(ref)));
}

import type { Repository } from './open-repository.js';

export interface GraphCommit {
  sha: string;
  parents: string[];
  /** The author and the time of writing, which a rebase keeps. */
  origin: string;
  subject: string;
}

/** A place where a pull request reached a branch. */
export interface Landing {
  commit: string;
  /** What the branch was just before. */
  baseTip: string;
  /** Whether the commit names the pull request, as a host's merge and squash commits do. */
  named: boolean;
}

/** The commits of `tips` that `without` lacks, parents first. */
export async function readGraph(repo: Repository, tips: readonly string[], without: string): Promise<GraphCommit[]> {
  const args = ['log', '--topo-order', '--reverse', '--format=%H %P%x00%at %ae%x00%s', '--stdin'];
  const listed = await repo.git.text(args, { input: `${[...tips, `^${without}`].join('\n')}\n` });
  return (listed.match(/[^\n]+/g) ?? []).map((line) => {
    const [ids = '', origin = '', subject = ''] = line.split('\0');
    const [sha = '', ...parents] = ids.trim().split(' ');
    return { sha, parents, origin, subject };
  });
}

/** `sha` and the commits of `graph` that build on it. */
export function descendantsOf(graph: readonly GraphCommit[], sha: string): Set<string> {
  const found = new Set([sha]);
  for (const commit of graph) if (commit.parents.some((parent) => found.has(parent))) found.add(commit.sha);
  return found;
}

/** `sha` and the commits that it builds on, as far as `graph` goes. */
export function ancestorsOf(graph: readonly GraphCommit[], sha: string): Set<string> {
  const found = new Set([sha]);
  for (const commit of graph.toReversed()) if (found.has(commit.sha)) commit.parents.forEach((each) => found.add(each));
  return found;
}

/** The merges, squashes and rebased copies in `graph` of the pull request whose commits are `own`; oldest first. */
export function findLandings(
  graph: readonly GraphCommit[],
  pr: number,
  head: string,
  own: readonly GraphCommit[],
): Landing[] {
  const origins = new Set(own.map((commit) => commit.origin));
  const copies = new Map(graph.filter(({ origin }) => origins.has(origin)).map((commit) => [commit.sha, commit]));
  const mention = new RegExp(`[#!]${pr}\\b`);
  return graph.flatMap(({ sha, parents, origin, subject }) => {
    const merges = parents.indexOf(head) > 0;
    const named = merges
      ? mention.test(subject)
      : subject.endsWith(`(#${pr})`) || subject.startsWith(`Merge pull request #${pr} `);
    if (!merges && !named && origin !== own.at(-1)?.origin) return [];
    let [baseTip] = parents;
    while (baseTip !== undefined && copies.has(baseTip)) baseTip = copies.get(baseTip)?.parents[0];
    return baseTip === undefined ? [] : [{ commit: sha, baseTip, named }];
  });
}

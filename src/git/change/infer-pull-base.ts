import { UserError, plural, shortSha } from '../../system/index.js';
import { isAncestor } from '../history/ancestry.js';
import type { PullRefs } from '../remote/find-pull.js';
import type { Repository } from '../repository.js';

export interface InferredBase {
  baseTip: string;
  notice?: string;
}

/** More commits than this are more likely a wrong base than one pull request. */
const MANY_COMMITS = 50;

/** With no host to ask, works out which base a pull request has, or had when it was merged. */
export async function inferPullBase(
  repo: Repository,
  pr: number,
  { head, merge }: PullRefs,
  main: string,
  branches: ReadonlyMap<string, string> = new Map(),
): Promise<InferredBase> {
  const [graph, own, [trialBase, trialHead]] = await Promise.all([
    readGraph(repo, [main, ...branches.values()], head),
    readGraph(repo, [head], main),
    merge === null ? [] : repo.git.text(['rev-parse', `${merge}^@`]).then((parents) => parents.split('\n')),
  ]);
  // The trial merge of an earlier head is only a hint.
  const trial = trialHead === head ? trialBase : undefined;
  const onMain = ancestorsOf(graph, main);
  const landings = findLandings(graph, pr, head, own);
  const tipsOf = (named: boolean, inMain: boolean): string[] =>
    landings.filter((each) => each.named === named && onMain.has(each.commit) === inMain).map((each) => each.baseTip);

  // Anyone who can push a branch can put a landing on it, so those count only where the host has not named the base.
  const recorded = await nearest(repo, head, [...tipsOf(true, true), ...(trial ? [] : tipsOf(true, false))]);
  if (recorded) return { baseTip: recorded.tip };
  if (trial) {
    const later = (await isAncestor(repo, trial, main)) ? [...tipsOf(false, true), main] : [];
    const size = await countCommits(repo, trial, head);
    for (const tip of later) if ((await countCommits(repo, tip, head)) === size) return { baseTip: tip };
    if (size > 0) return { baseTip: trial };
  }

  const holders = descendantsOf(graph, head);
  const open = [...branches].filter(([, tip]) => own.length > 1 && !holders.has(tip));
  const [name, other] = (await nearestBranch(repo, graph, head, open)) ?? [];
  const guesses = [...tipsOf(false, false), other, trialBase].filter((tip) => tip !== undefined);
  const best = await nearest(repo, head, [...tipsOf(false, true), main, ...guesses]);
  if (best === undefined) return lastCommitOnly(repo, pr, head);
  if (best.size <= MANY_COMMITS && (best.tip === main || tipsOf(false, true).includes(best.tip))) {
    return { baseTip: best.tip };
  }
  const label = best.tip === main ? 'the default branch' : best.tip === other ? name : shortSha(best.tip);
  return {
    baseTip: best.tip,
    notice:
      `Git does not record the base of pull request #${pr}. The nearest is ${label}, ` +
      `which leaves ${plural(best.size, 'commit')} to review; pass --base REF if that is wrong.`,
  };
}

/** The first of the tips that leave the fewest commits to review, but not none. */
async function nearest(
  repo: Repository,
  head: string,
  tips: readonly string[],
): Promise<{ tip: string; size: number } | undefined> {
  const sized = [];
  for (const tip of new Set(tips)) sized.push({ tip, size: await countCommits(repo, tip, head) });
  return sized.filter(({ size }) => size > 0).sort((a, b) => a.size - b.size)[0];
}

/** Of the branches with the nearest merge base, the one with the shortest name: `v2` before `fix/v2-typo`. */
async function nearestBranch(
  repo: Repository,
  graph: readonly GraphCommit[],
  head: string,
  branches: [name: string, tip: string][],
): Promise<[name: string, tip: string] | undefined> {
  if (branches.length === 0) return undefined;
  const base = await repo.git.text(['merge-base', head, ...branches.map(([, tip]) => tip)], { allow: [1] });
  const holders = descendantsOf(graph, base);
  return branches.filter(([, tip]) => holders.has(tip)).sort(([a], [b]) => a.length - b.length)[0];
}

async function countCommits(repo: Repository, base: string, head: string): Promise<number> {
  return Number(await repo.git.text(['rev-list', '--count', `${base}..${head}`]));
}

async function lastCommitOnly(repo: Repository, pr: number, head: string): Promise<InferredBase> {
  const parent = await repo.git.commit(`${head}^`);
  if (parent === null) {
    throw new UserError(`Pull request #${pr} has no earlier commit to compare with. ${repo.historyGap ?? ''}`.trim());
  }
  return {
    baseTip: parent,
    notice:
      `Pull request #${pr} reached the base branch with no merge commit of its own, so git cannot tell where it began. ` +
      `Only its last commit, ${shortSha(head)}, was reviewed; pass --base REF to review more.`,
  };
}

interface GraphCommit {
  sha: string;
  parents: string[];
  /** The author and the time of writing, which a rebase keeps. */
  origin: string;
  subject: string;
}

/** A place where a pull request reached a branch. */
interface Landing {
  commit: string;
  /** What the branch was just before. */
  baseTip: string;
  /** Whether the commit names the pull request, as a host's merge and squash commits do. */
  named: boolean;
}

/** The commits of `tips` that `without` lacks, parents first. */
async function readGraph(repo: Repository, tips: readonly string[], without: string): Promise<GraphCommit[]> {
  const args = ['log', '--topo-order', '--reverse', '--format=%H %P%x00%at %ae%x00%s', '--stdin'];
  const listed = await repo.git.text(args, { input: `${[...tips, `^${without}`].join('\n')}\n` });
  return (listed.match(/[^\n]+/g) ?? []).map((line) => {
    const [ids = '', origin = '', subject = ''] = line.split('\0');
    const [sha = '', ...parents] = ids.trim().split(' ');
    return { sha, parents, origin, subject };
  });
}

/** `sha` and the commits of `graph` that build on it. */
function descendantsOf(graph: readonly GraphCommit[], sha: string): Set<string> {
  const found = new Set([sha]);
  for (const commit of graph) if (commit.parents.some((parent) => found.has(parent))) found.add(commit.sha);
  return found;
}

/** `sha` and the commits that it builds on, as far as `graph` goes. */
function ancestorsOf(graph: readonly GraphCommit[], sha: string): Set<string> {
  const found = new Set([sha]);
  for (const commit of graph.toReversed()) if (found.has(commit.sha)) commit.parents.forEach((each) => found.add(each));
  return found;
}

/** The merges, squashes and rebased copies in `graph` of the pull request whose commits are `own`; oldest first. */
function findLandings(graph: readonly GraphCommit[], pr: number, head: string, own: readonly GraphCommit[]): Landing[] {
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

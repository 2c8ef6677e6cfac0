import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { type Git, GitError } from '../git.js';
import type { Repository } from '../repository.js';
import { remoteSettings } from './reach-remote.js';

const REMOTE = 'review-swarm-source';
export const FETCH = [
  'fetch',
  '--quiet',
  '--no-tags',
  '--no-write-fetch-head',
  '--no-auto-gc',
  '--recurse-submodules=no',
];
const WITHOUT_FILES = '--filter=blob:none';
const ATTEMPTS = 4;

/** Fetches refs or commit ids with all their history, unless `tipsOnly`, and returns their commits in order. */
export async function fetchCommits(
  repo: Repository,
  wanted: readonly string[],
  { tipsOnly = false } = {},
): Promise<string[]> {
  const kept = wanted.map(keptRef);
  const input = wanted.map((name, i) => `+${name}:${kept[i]}\n`).join('');
  const flags = [...(repo.partial ? [WITHOUT_FILES] : []), ...(tipsOnly ? ['--depth=1'] : [])];
  for (let attempt = 1; ; attempt++) {
    try {
      await remoteOf(repo).run([...FETCH, ...flags, '--stdin', REMOTE], { input });
      return (await repo.git.text(['rev-parse', ...kept.map((ref) => `${ref}^{commit}`)])).split('\n');
    } catch (error) {
      if (!(error instanceof GitError) || attempt === ATTEMPTS) throw error;
      const locked = /cannot lock|\.lock'|unable to update|shallow file has changed/.test(error.detail);
      const broken = /early EOF|RPC failed|reset by peer|error: 5\d\d/.test(error.detail);
      // A lock is another review's, for a moment. One that stays was left by a review that was killed.
      if (lacksObjects(error) || (locked && attempt === ATTEMPTS - 1)) await forgetFetches(repo);
      else if (locked || broken) await setTimeout(attempt * 200 * (1 + Math.random()));
      else throw error;
    }
  }
}

/** Where the store keeps what was fetched under this name. */
export function keptRef(name: string): string {
  return `refs/fetched/${name.replace(/^refs\//, '')}/tip`;
}

/** In a repository that lacks old files, fetches those of `oids` that are absent, in one request. */
export async function fetchBlobs(repo: Repository, oids: Iterable<string>): Promise<void> {
  const wanted = repo.partial && repo.remote ? [...new Set(oids)] : [];
  if (wanted.length === 0) return;
  const present = await repo.git.text(['cat-file', '--batch-check'], { input: `${wanted.join('\n')}\n` });
  const absent = present.match(/^\w+(?= missing$)/gm);
  if (absent === null) return;
  // A failure shows as missing content, which each reader has to deal with in any case.
  await remoteOf(repo)
    .configured([['fetch.negotiationAlgorithm', 'noop']])
    .run([...FETCH, WITHOUT_FILES, '--stdin', REMOTE], { input: `${absent.join('\n')}\n`, allow: [1, 128] });
}

/** Which of these refs the remote has. A name that ends in `/*` stands for all the refs under it. */
export async function listRemoteRefs(repo: Repository, names: readonly string[]): Promise<string[]> {
  const listed = (await remoteOf(repo).text(['ls-remote', REMOTE, ...names])).split(/[\t\n]/);
  return names.flatMap((name) =>
    listed.filter((ref) => (name.endsWith('/*') ? ref.startsWith(name.slice(0, -1)) : ref === name)),
  );
}

/** The remote's address without any password in it. */
export function remoteLabel(repo: Repository): string {
  return repo.remote?.url.replace(/\/\/[^/]*@/, '//') ?? 'origin';
}

function remoteOf({ network, remote, partial }: Repository): Git {
  if (remote === null) throw new GitError('fetch', 'the repository has no remote');
  const settings: [string, string][] = [
    ...remoteSettings(REMOTE, remote),
    ['fetch.writeCommitGraph', 'false'],
    ['protocol.version', '2'],
  ];
  if (partial)
    settings.push([`remote.${REMOTE}.promisor`, 'true'], [`remote.${REMOTE}.partialCloneFilter`, 'blob:none']);
  return network.configured(settings);
}

export function lacksObjects({ message }: GitError): boolean {
  return /bad object|necessary objects|Could not read [0-9a-f]{40}|unknown revision/.test(message);
}

/** The clone has pruned objects that earlier fetches built on. Without their refs, git fetches them afresh. */
export async function forgetFetches({ storeDir }: Repository): Promise<void> {
  await rm(join(storeDir, 'refs', 'fetched'), { recursive: true, force: true, maxRetries: 3 });
  await rm(join(storeDir, 'shallow.lock'), { force: true });
  await mkdir(join(storeDir, 'refs'), { recursive: true });
}

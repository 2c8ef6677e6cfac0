import type { Remote } from '../change/target.js';
import { GitError } from '../git.js';
import { isAncestor } from '../history/ancestry.js';
import type { Repository } from '../repository.js';
import { fetchCommits } from './fetch.js';
import { TARGET, reachRemote } from './reach-remote.js';
import { waitForRemote } from './wait-for-remote.js';

/** What the remote's refs point at, by full name. A pattern is a full name, or a prefix that ends in `*`. */
export async function listRemote(
  repo: Repository,
  remote: Remote,
  patterns: readonly string[],
): Promise<Map<string, string>> {
  if (patterns.length === 0) return new Map();
  const listing = await waitForRemote(repo, () => reachRemote(repo, remote).text(['ls-remote', TARGET, ...patterns]));
  // Git also matches a pattern against the end of a longer name.
  const isWanted = (ref: string): boolean =>
    patterns.some((pattern) => (pattern.endsWith('*') ? ref.startsWith(pattern.slice(0, -1)) : ref === pattern));
  const refs = [...listing.matchAll(/^(\w+)\t(.+)$/gm)].map(([, sha = '', ref = '']) => [ref, sha] as const);
  return new Map(refs.filter(([ref]) => isWanted(ref)));
}

/** Whether `commit` is in the history of the remote's `ref`. It fetches only if the ref is at another commit. */
export async function remoteHolds(repo: Repository, remote: Remote, ref: string, commit: string): Promise<boolean> {
  const tip = (await listRemote(repo, remote, [ref])).get(ref);
  if (tip === undefined || tip === commit) return tip === commit;
  const [fetched = tip] = await waitForRemote(repo, () => fetchCommits({ ...repo, remote }, [ref]));
  return isAncestor(repo, commit, fetched);
}

interface RefUpdate {
  /** Null deletes the ref. */
  commit: string | null;
  /** The full name. */
  ref: string;
  /** What the remote must have there now. Null means that the ref must not exist. */
  expected: string | null;
  /** Only learn whether the remote takes a push from us. */
  dryRun?: boolean;
}

/** The remote's ref is not what was expected, and was left alone. */
export class RefMoved extends GitError {
  override name = 'RefMoved';
}

const PUSH = ['push', '--porcelain', '--no-verify', '--no-follow-tags', '--no-signed', '--recurse-submodules=no'];

/** Compare and swap. A ref that is at `commit` already counts as pushed, so it is safe to repeat. */
export async function pushRef(repo: Repository, remote: Remote, update: RefUpdate): Promise<void> {
  await waitForRemote(repo, () => pushOnce(repo, remote, update)).catch(async (error: unknown) => {
    const { commit, ref } = update;
    // A deletion whose reply was lost finds the ref gone when it is repeated.
    const isDone = error instanceof RefMoved && commit === null && !(await listRemote(repo, remote, [ref])).has(ref);
    if (!isDone) throw error;
  });
}

async function pushOnce(repo: Repository, remote: Remote, update: RefUpdate): Promise<void> {
  const { commit, ref, expected, dryRun } = update;
  // A thin pack builds on old files, which a partial clone lacks.
  const flags = ['--no-thin', `--force-with-lease=${ref}:${expected ?? ''}`, ...(dryRun ? ['--dry-run'] : [])];
  const args = [...PUSH, ...flags, TARGET, `${commit ?? ''}:${ref}`];
  const { code, stdout, stderr } = await reachRemote(repo, remote).run(args, { allow: [1] });
  if (code === 0) return;
  const refusal = /^!\t.*\t(.*)$/m.exec(stdout.toString('utf8'))?.[1];
  if (refusal?.includes('stale info')) throw new RefMoved('push', `someone else has changed ${ref} on the remote`);
  const said = stderr.split('\n').filter((line) => /^(remote|fatal|error): +(?!failed to push)\S/.test(line));
  const detail = [refusal, ...said.slice(0, 5).map((line) => line.trim())].filter(Boolean).join('; ');
  throw new GitError('push', detail.replace(/\/\/[^/\s]*@/g, '//') || `${ref} was not accepted`, stderr);
}

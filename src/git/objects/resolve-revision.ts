import { UserError, nearest } from '../../system/index.js';
import { GitError } from '../git.js';
import { fetchCommits } from '../remote/fetch.js';
import type { Repository } from '../repository.js';

/** The commit that a name, such as `main` or `HEAD~1`, stands for in the clone or among what was fetched; or null. */
export async function findRevision(repo: Repository, revision: string): Promise<string | null> {
  const { clone } = repo;
  if (clone === null || /^[0-9a-f]{40,64}([~^]|$)/.test(revision)) return repo.git.commit(revision);
  const direct = await clone.git.commit(revision);
  if (direct !== null) return direct;
  // Names live in the clone, while the ancestors of a shallow clone's commits live in the store.
  const [name, steps] = splitSteps(revision);
  const start = (await clone.git.commit(name)) ?? (await clone.git.commit(`${clone.origin?.name ?? 'origin'}/${name}`));
  return repo.git.commit((start ?? name) + steps);
}

/** Resolves what the user passed to `flag`. A clone that holds only some branches asks its remote. */
export async function resolveRevision(repo: Repository, revision: string, flag: string): Promise<string> {
  const found = (await findRevision(repo, revision)) ?? (repo.partial ? await fetchRevision(repo, revision) : null);
  if (found !== null) return found;
  const names =
    (await repo.clone?.git.text(['for-each-ref', '--format=%(refname:short)', 'refs/heads', 'refs/remotes'])) ?? '';
  const guess = /[~^]/.test(revision) ? undefined : nearest(revision, names.split('\n').filter(Boolean));
  const cure = repo.historyGap ?? 'Pass a branch, tag or commit that exists; `git fetch` brings in new ones.';
  throw new UserError(
    `${flag} "${revision}" names no commit of this repository. ${guess ? `Did you mean "${guess}"? ` : ''}${cure}`,
  );
}

/** The remote's default branch, else the local one. */
export async function defaultBase(repo: Repository): Promise<string> {
  const format = '--format=%(refname) %(objectname)';
  const listed = (await repo.clone?.git.text(['for-each-ref', format, 'refs/heads', 'refs/remotes'])) ?? '';
  const refs = new Map(listed.split('\n').map((line) => line.split(' ') as [string, string]));
  const firstOf = (prefix: string, names: string[]): string | undefined =>
    names.map((name) => refs.get(prefix + name)).find((sha) => sha !== undefined);
  const branches = [...refs].filter(([name]) => name.startsWith('refs/heads/'));

  const base =
    // A mirror also copies the remote-tracking refs of its source, which can be years old.
    (repo.clone?.workTree === null ? await repo.clone.git.commit('HEAD') : null) ??
    firstOf(`refs/remotes/${repo.clone?.origin?.name ?? 'origin'}/`, ['HEAD', 'main', 'master']) ??
    (await fetchRevision(repo, 'HEAD')) ??
    firstOf('refs/heads/', ['main', 'master', 'trunk', 'develop']) ??
    (branches.length === 1 && repo.remote === null ? branches[0]?.[1] : undefined);
  if (base) return base;
  throw new UserError(
    `Cannot tell which branch is the default. Name the base: --base REF. ${repo.historyGap ?? ''}`.trim(),
  );
}

async function fetchRevision(repo: Repository, revision: string): Promise<string | null> {
  const [name, steps] = splitSteps(revision);
  const prefix = `${repo.clone?.origin?.name ?? 'origin'}/`;
  const wanted = name.startsWith(prefix) ? name.slice(prefix.length) : name;
  if (repo.remote === null || !/^\w[^\s:*]*$/.test(wanted)) return null;
  try {
    const [sha] = await fetchCommits(repo, [wanted]);
    return await repo.git.commit(`${sha}${steps}`);
  } catch (error) {
    if (error instanceof GitError) return null;
    throw error;
  }
}

function splitSteps(revision: string): [name: string, steps: string] {
  const at = revision.search(/[~^]/);
  return at < 0 ? [revision, ''] : [revision.slice(0, at), revision.slice(at)];
}

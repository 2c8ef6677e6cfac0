import { type Environment, UserError, loginHost, setting, webUrl } from '../../system/index.js';
import type { Remote } from '../change/target.js';
import { GitError } from '../git.js';
import { type Repository, openRepository } from '../repository.js';
import { fetchCommits, keptRef } from './fetch.js';

/** A commit of another repository on the host of the one under review. Its files are fetched as they are read. */
export interface Neighbour {
  repo: Repository;
  commit: string;
  /** Whether the name turned out to be that of the repository under review. */
  isSelf: boolean;
}

/** A URL, or git's short form for SSH: all that comes before OWNER/NAME, and the ending. */
const ADDRESS = /^(.*:\/\/[^/]*\/(?:.*\/)?|[^/]*:(?!\/\/)(?:.*\/)?|(?![^/]*:).*\/)([^/:]+\/[^/]+?)(\.git)?\/*$/;
const COMMIT_ID = /^([\da-f]{40}|[\da-f]{64})$/;

/** `name` is OWNER/NAME. A `token` takes the place of every other login, and is sent only to the GitHub in use. */
export async function fetchNeighbour(own: Repository, name: string, ref: string, token?: string): Promise<Neighbour> {
  const [, start, ownName = '', ending = ''] = ADDRESS.exec(own.remote?.url.trim() ?? '') ?? [];
  if (start === undefined) {
    throw new UserError(
      'This clone has no remote whose address ends in OWNER/NAME, so its host is not known. Run `git remote add origin URL`.',
    );
  }
  const url = `${start}${name}${ending}`;
  const isSelf = ownName.toLowerCase() === name.toLowerCase();
  let failure: unknown;
  for (const login of new Set(loginsFor(url, own, token))) {
    try {
      const repo = await open(own, { url, token: login });
      const kept = COMMIT_ID.test(ref) ? await repo.git.commit(keptRef(ref)) : null;
      const [commit = ''] = kept ? [kept] : await fetchCommits(repo, [ref], { tipsOnly: true });
      return { repo, commit, isSelf };
    } catch (error) {
      if (!(error instanceof GitError) || lacksRef(error)) throw error;
      failure ??= error;
    }
  }
  throw failure;
}

/** Whether a fetch reached the repository, and found no such branch, tag or commit there. */
export function lacksRef({ detail }: GitError): boolean {
  return /couldn't find remote ref|not our ref|unadvertised object/i.test(detail);
}

/** The tokens to try, in order. With none, git logs in as it does for the clone. */
function loginsFor(url: string, { remote, env }: Repository, token: string | undefined): (string | undefined)[] {
  if (!isOnGitHub(url, env)) return [remote?.token];
  if (token !== undefined || remote?.token) return [token ?? remote?.token];
  return [undefined, setting(env, 'GITHUB_TOKEN') ?? setting(env, 'GH_TOKEN')];
}

function isOnGitHub(url: string, env: Environment): boolean {
  if (!URL.canParse(url)) return false;
  const [{ protocol, host }, web] = [new URL(url), new URL(webUrl(env))];
  return [web.protocol, 'https:'].includes(protocol) && [web.host, loginHost(env)].includes(host);
}

async function open(own: Repository, remote: Remote): Promise<Repository> {
  const repo = await openRepository({ clone: null, remote, beside: own, env: own.env, signal: own.git.signal });
  // After a redirect, git sends its header to the new address, whatever the host.
  const settings = remote.token ? [[`http.${remote.url}.followRedirects`, 'false'] as const] : [];
  return { ...repo, network: repo.network.configured(settings) };
}

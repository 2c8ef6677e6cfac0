import type { Clone } from '../git/index.js';
import { type Environment, UserError, isKnownHost } from '../system/index.js';

export interface RepoName {
  owner: string;
  name: string;
}

interface PullAddress {
  number: number;
  /** Null, like `host`, unless a URL was given. */
  repo: RepoName | null;
  host: string | null;
}

const NUMBER = /^#?0*([1-9]\d{0,8})$/;
const PULL_PATH = /^\/([^/]+\/[^/]+)\/pull\/(\d+)(?:\.diff|\.patch|\/.*)?$/;
const REPO = /^([a-z\d][\w-]*)\/([\w.-]+?)(?:\.git)?$/i;
const SCP_REMOTE = /^(?:[^@/]+@)?([^:/]+):(?!\/\/)(.+)$/;

/** `68`, `#68`, or the URL of any tab of a pull request. */
export function parsePullArgument(text: string): PullAddress {
  const given = text.trim();
  const number = NUMBER.exec(given)?.[1];
  if (number) return { number: Number(number), repo: null, host: null };

  const url = parseUrl(given.includes('://') ? given : `https://${given}`);
  const [, path = '', digits = ''] = PULL_PATH.exec(url?.pathname ?? '') ?? [];
  const repo = repoOfPath(path);
  if (url && /^https?:$/.test(url.protocol) && repo && NUMBER.test(digits)) {
    return { number: Number(digits), repo, host: url.host };
  }
  throw new UserError(
    `${shown(given)} is not a pull request. Give its number, such as 68, or its URL, such as https://github.com/OWNER/NAME/pull/68.`,
  );
}

export function parseRepoName(text: string): RepoName {
  const repo = repoOfPath(text.trim());
  if (repo) return repo;
  throw new UserError(`${shown(text)} is not a repository name. Give it as OWNER/NAME, such as octocat/hello-world.`);
}

/** The repository that a git remote names, or null when the remote is not on the GitHub in use. */
export function repoOfRemote(url: string, env: Environment): RepoName | null {
  const [, scpHost, scpPath] = SCP_REMOTE.exec(url.trim()) ?? [];
  const parsed = parseUrl(url.trim());
  const host = scpHost ?? (parsed?.protocol === 'file:' ? undefined : parsed?.host);
  if (!host || !isKnownHost(host, env)) return null;
  return repoOfPath((scpPath ?? parsed?.pathname ?? '').replace(/^\/+|\/+$/g, ''));
}

/** The address that a clone pushes to, and the repository on GitHub that it stands for. Null with no remote. */
export function pushTarget(clone: Clone, env: Environment): { url: string; repo: RepoName | null } | null {
  if (clone.origin === null) return null;
  const pushKey = `remote.${clone.origin.name}.pushurl`;
  const url = clone.settings.find(([key]) => key === pushKey)?.[1] ?? clone.origin.url;
  return { url, repo: env.GITHUB_REPOSITORY ? parseRepoName(env.GITHUB_REPOSITORY) : repoOfRemote(url, env) };
}

/** Refuses a host that only a URL has named. `null`, the host of a bare number, is accepted. */
export function checkHost(host: string | null, env: Environment): void {
  if (host === null || isKnownHost(host, env)) return;
  throw new UserError(
    `The pull request is on ${host}, which is not a GitHub that review-swarm knows, so no token was sent to it. ` +
      `If it is your GitHub Enterprise server, set GITHUB_API_URL=https://${host}/api/v3.`,
  );
}

export function fullName(repo: RepoName): string {
  return `${repo.owner}/${repo.name}`;
}

function repoOfPath(path: string): RepoName | null {
  const [, owner, name] = REPO.exec(path) ?? [];
  return owner && name && name !== '.' && name !== '..' ? { owner, name } : null;
}

const parseUrl = (text: string): URL | null => (URL.canParse(text) ? new URL(text) : null);
/** A pasted URL may carry a password. */
const shown = (text: string): string => JSON.stringify(text.replace(/\/\/[^/]*@/, '//'));

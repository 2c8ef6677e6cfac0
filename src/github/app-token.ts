import { setTimeout as sleep } from 'node:timers/promises';
import { type Environment, UserError, addMadeSecret, apiUrl, digestOf, setting } from '../system/index.js';
import { type RepoName, fullName } from './address.js';
import { readAppKey } from './app-key.js';
import { type GitHub, connect } from './connect.js';
import { defaultBranch } from './draft-pulls.js';
import { GitHubError, hasStatus } from './errors.js';

export const APP_CLIENT_ID = 'REVIEW_SWARM_APP_CLIENT_ID';
export const APP_PRIVATE_KEY = 'REVIEW_SWARM_APP_PRIVATE_KEY';

interface App {
  /** The client id, or the older numeric app id. */
  id: string;
  privateKey: string;
}

export type CiPermissions = Partial<Record<'actions' | 'checks' | 'statuses', 'read' | 'write'>>;

interface TokenRequest {
  repo: RepoName;
  env: Environment;
  signal: AbortSignal;
  /** Also ask for `workflows: write`, if the App has it. */
  withWorkflows?: boolean;
  /** Also ask for these, as far as the App has them. */
  also?: CiPermissions;
}

const REQUIRED = ['contents', 'pull_requests'] as const;
/** A token lasts an hour. None is handed out in its second half, so that a slow push or a rate limit cannot outlast it. */
const REUSED_FOR_MS = 30 * 60_000;
/** A new token may be refused for a few seconds, until all of GitHub's servers know it. */
const REPLICATION_WAITS_MS = [1000, 2000, 3000];

const tokens = new WeakMap<Environment, Map<string, { token: string; madeAt: number }>>();

/** A token of the App that `env` names, for this repository alone. Null if it names none. Ask again before each use. */
export async function findAppToken(request: TokenRequest): Promise<string | null> {
  const { repo, env, withWorkflows = false, also = {} } = request;
  const app = readApp(env);
  if (app === null) return null;
  const known = tokens.get(env) ?? new Map<string, { token: string; madeAt: number }>();
  tokens.set(env, known);
  const key = digestOf([apiUrl(env), repo, app, withWorkflows, also]);
  const [last, now] = [known.get(key), Date.now()];
  if (last && now - last.madeAt < REUSED_FOR_MS) return last.token;

  const token = await makeToken(app, request).catch((error: unknown) => {
    throw explained(error, app, repo);
  });
  await waitUntilAccepted(await connect({ ...request, token }), request.signal);
  known.set(key, { token, madeAt: now });
  return token;
}

/** Whether `env` names an App. It throws if the id or the key is unusable, and asks GitHub nothing. */
export function namesApp(env: Environment): boolean {
  return readApp(env) !== null;
}

function readApp(env: Environment): App | null {
  const named = (variable: string, input: string): string =>
    env.GITHUB_ACTIONS === 'true' ? `${variable} (the input \`${input}\`)` : variable;
  const [idName, keyName] = [named(APP_CLIENT_ID, 'app-client-id'), named(APP_PRIVATE_KEY, 'app-private-key')];
  const [id, key] = [setting(env, APP_CLIENT_ID)?.replace(/^["'“‘]|["'”’]$/g, ''), setting(env, APP_PRIVATE_KEY)];
  if (!id && !key) return null;
  if (!id || !key) {
    const [empty, set] = id ? [keyName, idName] : [idName, keyName];
    throw new UserError(`${set} is set, and ${empty} is empty. A GitHub App takes both: set both, or neither.`);
  }
  if (!/^[\w.]{1,39}$/.test(id))
    throw new UserError(`${idName} is not a client id, such as Iv23liAbCdEf. Copy it from the App's page.`);
  return { id, privateKey: readAppKey(key, keyName) };
}

async function makeToken({ id, privateKey }: App, request: TokenRequest): Promise<string> {
  const { repo, withWorkflows, also = {} } = request;
  const { createAppAuth } = await import('@octokit/auth-app');
  const signed = await createAppAuth({ appId: /^\d+$/.test(id) ? Number(id) : id, privateKey })({ type: 'app' });
  addMadeSecret(signed.token);
  const github = await connect({ ...request, token: signed.token });
  const purpose = { to: `make a token for the GitHub App ${id}`, needs: 'contents: write' };

  const { data: installed } = await github.call(purpose, (api) => api.rest.apps.getRepoInstallation(github.at));
  const lacking = REQUIRED.filter((name) => installed.permissions[name] !== 'write');
  if (lacking.length > 0) {
    throw new UserError(
      `The GitHub App ${id} may not write ${lacking.join(' or ').replace('_', ' ')} in ${fullName(repo)}. ` +
        "Add that under Permissions on the App's page, and accept the change where the App is installed.",
    );
  }
  // GitHub refuses the whole request if it names a permission that the App lacks.
  const wanted = [...REQUIRED, 'issues', ...(withWorkflows ? (['workflows'] as const) : [])] as const;
  const granted = wanted.filter((name) => installed.permissions[name] === 'write');
  const more = Object.entries(also).filter(([name, level]) =>
    [level, 'write'].includes(installed.permissions[name as keyof CiPermissions] ?? ''),
  );
  const permissions = Object.fromEntries([...granted.map((name) => [name, 'write']), ...more]);
  const narrowed = { installation_id: installed.id, repositories: [repo.name], permissions };
  const { data } = await github.call(purpose, (api) => api.rest.apps.createInstallationAccessToken(narrowed));
  addMadeSecret(data.token);
  return data.token;
}

async function waitUntilAccepted(github: GitHub, signal: AbortSignal): Promise<void> {
  for (const wait of REPLICATION_WAITS_MS) {
    try {
      await defaultBranch(github);
      return;
    } catch (error) {
      if (!hasStatus(error, 401, 404)) throw error;
      await sleep(wait, undefined, { signal }).catch(() => signal.throwIfAborted());
    }
  }
}

/** The usual cures are about a token, which the user did not give. */
function explained(error: unknown, { id }: App, repo: RepoName): unknown {
  if (!(error instanceof GitHubError)) return error;
  const answered = /^.*GitHub answered \d+ \(.*\)\./.exec(error.message)?.[0];
  const cure = {
    401: "Check that the client id and the private key are of one App, that the key was not deleted, and this machine's clock.",
    403: 'Check that the installation is not suspended.',
    404: `Check the client id ${id}, and install the App on ${fullName(repo)}.`,
  }[error.status ?? 0];
  return answered && cure ? new GitHubError(`${answered} ${cure}`, error.status, false, error.mayPass) : error;
}

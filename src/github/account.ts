import { type Environment, loginHost, runProcess } from '../system/index.js';
import { fullName } from './address.js';
import type { GitHub } from './connect.js';
import { GitHubError, hasStatus } from './errors.js';

/** A locked keyring can keep `gh` waiting for ever. */
const GH_TIMEOUT_MS = 15_000;

/** `GITHUB_TOKEN`, `GH_TOKEN`, else the login that `gh` holds for the API's host. Null means anonymous. */
export async function findToken(env: Environment): Promise<string | null> {
  const named = env.GITHUB_TOKEN?.trim() || env.GH_TOKEN?.trim();
  if (named) return named;

  const args = ['auth', 'token', '--hostname', loginHost(env)];
  // A `gh` that is missing or stuck is no login. If a request then needs one, its error says so.
  const result = await runProcess('gh', args, { env, signal: AbortSignal.timeout(GH_TIMEOUT_MS) }).catch(() => null);
  return (result?.code === 0 && result.stdout.toString().trim()) || null;
}

const purpose = { to: 'learn whose token this is', needs: 'metadata: read' };

/** The login that comments written with this token carry. */
export async function whoAmI(github: GitHub): Promise<string> {
  try {
    return await github.call(purpose, async (api) => (await api.rest.users.getAuthenticated()).data.login);
  } catch (error) {
    // A workflow's token, like any App's, is refused by /user.
    if (!hasStatus(error, 403)) throw error;
  }
  const { viewer } = await github
    .call(purpose, (api) => api.graphql<{ viewer: { login: string } }>('query { viewer { login } }'))
    .catch((error: unknown) => {
      // This is no read-only token to go on without: it may have written comments that must now be replaced.
      throw error instanceof GitHubError ? new GitHubError(error.message, error.status, false, error.mayPass) : error;
    });
  // GraphQL can leave out the suffix that sets an App apart from a person of the same name.
  return viewer.login.endsWith('[bot]') ? viewer.login : `${viewer.login}[bot]`;
}

/** As of now. A comment's `author_association` will not do: a member or collaborator may only be able to read. */
export async function canWrite(github: GitHub, username: string): Promise<boolean> {
  const purpose = { to: `learn whether ${username} has write access`, needs: 'metadata: read' };
  try {
    const { data } = await github.call(purpose, (api) =>
      api.rest.repos.getCollaboratorPermissionLevel({ ...github.at, username }),
    );
    // This field gives `maintain` and custom roles as the basic role that they build on.
    return data.permission === 'admin' || data.permission === 'write';
  } catch (error) {
    if (hasStatus(error, 404)) return false;
    throw error;
  }
}

/** Whether the token's account may write to the repository. Null for an app's token, of which GitHub does not say. */
export async function mayPush(github: GitHub): Promise<boolean | null> {
  const purpose = { to: `read ${fullName(github.repo)}`, needs: 'contents: read' };
  const { data, headers } = await github.call(purpose, (api) => api.rest.repos.get(github.at));
  // Only a classic token has scopes, and they limit what its account may do.
  if (headers['x-oauth-scopes'] && !/\b(public_)?repo(,|$)/.test(headers['x-oauth-scopes'])) return false;
  return data.permissions?.pull ? data.permissions.push : null;
}

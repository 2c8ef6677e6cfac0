import type { GitHub } from './connect.js';
import { GitHubError, hasStatus } from './explain-failure.js';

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
      throw error instanceof GitHubError ? new GitHubError(error.message, error.status, false) : error;
    });
  // GraphQL can leave out the suffix that sets an App apart from a person of the same name.
  return viewer.login.endsWith('[bot]') ? viewer.login : `${viewer.login}[bot]`;
}

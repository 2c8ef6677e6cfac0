import type { GitHub } from '../connect.js';
import { hasStatus } from '../explain-failure.js';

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

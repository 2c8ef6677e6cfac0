import { fullName } from './address.js';
import type { GitHub } from './connect.js';

/** Whether the token's account may write to the repository. Null for an app's token, of which GitHub does not say. */
export async function mayPush(github: GitHub): Promise<boolean | null> {
  const purpose = { to: `read ${fullName(github.repo)}`, needs: 'contents: read' };
  const { data } = await github.call(purpose, (api) => api.rest.repos.get(github.at));
  return data.permissions?.pull ? data.permissions.push : null;
}

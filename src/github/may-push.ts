import { fullName } from './address.js';
import type { GitHub } from './connect.js';

/** Whether the token's account may write to the repository. Null for an app's token, of which GitHub does not say. */
export async function mayPush(github: GitHub): Promise<boolean | null> {
  const purpose = { to: `read ${fullName(github.repo)}`, needs: 'contents: read' };
  const { data, headers } = await github.call(purpose, (api) => api.rest.repos.get(github.at));
  // Only a classic token has scopes, and they limit what its account may do.
  if (headers['x-oauth-scopes'] && !/\b(public_)?repo(,|$)/.test(headers['x-oauth-scopes'])) return false;
  return data.permissions?.pull ? data.permissions.push : null;
}

import { fullName } from './address.js';
import type { GitHub } from './connect.js';

/** The addresses of the open pull requests from this repository's branches under `prefix`. A fork's do not count. */
export async function listOwnBranchPulls(github: GitHub, prefix: string): Promise<string[]> {
  const pulls = await github.call({ to: 'list the pull requests', needs: 'pull-requests: read' }, (api) =>
    api.paginate(api.rest.pulls.list, { ...github.at, state: 'open', per_page: 100 }),
  );
  const own = fullName(github.repo).toLowerCase();
  return pulls
    .filter(({ head }) => head.ref.startsWith(prefix) && head.repo?.full_name.toLowerCase() === own)
    .map((pull) => pull.html_url);
}

import type { GitHub } from './connect.js';

/** A commit on a branch of this repository or of a fork. */
export interface Head {
  /** `OWNER/NAME`. */
  repository: string;
  branch: string;
  sha: string;
}

/** The open pull requests that are at `head` now. */
export async function findPulls(github: GitHub, head: Head): Promise<{ number: number; baseBranch: string }[]> {
  const query = { ...github.at, state: 'open', head: `${head.repository.split('/')[0]}:${head.branch}` } as const;
  const pulls = await github.call({ to: 'list the pull requests', needs: 'pull-requests: read' }, (api) =>
    api.paginate(api.rest.pulls.list, { ...query, per_page: 100 }),
  );
  return pulls
    .filter((pull) => pull.head.sha === head.sha && pull.head.repo?.full_name === head.repository)
    .map(({ number, base }) => ({ number, baseBranch: base.ref }));
}

import type { FailedCheck } from '../review/index.js';
import { shortSha } from '../system/index.js';
import type { GitHub } from './connect.js';
import { GitHubError } from './errors.js';

/** Of the first hundred. */
const MOST_CHECKS = 5;

/** The checks and statuses of a commit that have failed, other than our own. A token that may not read them sees none. */
export async function listFailedChecks(github: GitHub, sha: string): Promise<FailedCheck[]> {
  const at = { ...github.at, ref: sha, per_page: 100 };
  const purpose = { to: `read the checks of ${shortSha(sha)}`, needs: 'checks: read' };
  const [runs, statuses] = await Promise.all([
    github
      .call(purpose, async (api) => (await api.rest.checks.listForRef({ ...at, status: 'completed' })).data.check_runs)
      .catch(noneIfDenied),
    github
      .call(purpose, async (api) => (await api.rest.repos.getCombinedStatusForRef(at)).data.statuses)
      .catch(noneIfDenied),
  ]);
  const failed = runs.filter(({ conclusion }) => conclusion === 'failure' || conclusion === 'timed_out');
  const fromRuns = failed.slice(0, MOST_CHECKS).map(async ({ id, name, output }): Promise<FailedCheck> => {
    const where = { ...github.at, check_run_id: id };
    const notes =
      output.annotations_count === 0
        ? []
        : await github.call(purpose, async (api) => (await api.rest.checks.listAnnotations(where)).data);
    const errors = notes
      .filter(({ annotation_level }) => annotation_level === 'failure')
      .map(({ path, start_line, message }) => `${path}:${start_line}: ${message}`);
    return { name, said: [output.title, output.summary, ...errors].flatMap((text) => text || []) };
  });
  const fromStatuses = statuses
    .filter(({ state }) => state === 'failure' || state === 'error')
    .slice(0, MOST_CHECKS)
    .map(({ context, description }) => ({ name: context, said: description ? [description] : [] }));
  return [...(await Promise.all(fromRuns)), ...fromStatuses].filter(
    ({ name, said }) => !name.startsWith('review-swarm') && said.every((text) => !text.includes('review-swarm: ')),
  );
}

function noneIfDenied(error: unknown): never[] {
  if (error instanceof GitHubError && error.denied) return [];
  throw error;
}

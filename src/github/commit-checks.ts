import { shortSha } from '../system/index.js';
import type { GitHub } from './connect.js';
import { GitHubError, hasStatus } from './errors.js';

/** A check run or a commit status. */
export interface OtherCheck {
  name: string;
  /** Its conclusion, or its status until it has one. */
  state: string;
  isOver: boolean;
  /** GitHub Actions made it: it is a job, or a job reported it. */
  isFromActions: boolean;
  /** In milliseconds since 1970. */
  changedAt: number;
  url: string | null;
  said: string;
}

/** The latest check run and status of each name. Unlike a review, this fails if the token may not read them. */
export async function listOtherChecks(github: GitHub, commit: string): Promise<OtherCheck[]> {
  const at = { ...github.at, ref: commit, per_page: 100 };
  const to = `read the checks of ${shortSha(commit)}`;
  const runs = await github.call({ to, needs: 'checks: read' }, (api) => api.paginate(api.rest.checks.listForRef, at));
  const statuses = await github.call({ to, needs: 'statuses: read' }, (api) =>
    api.paginate(api.rest.repos.listCommitStatusesForRef, at),
  );
  const latest = new Map(statuses.toSorted((a, b) => a.id - b.id).map((status) => [status.context, status]));
  return [
    ...runs.map(({ name, status, conclusion, app, started_at, completed_at, details_url, output }) => ({
      name,
      state: conclusion ?? status,
      isOver: status === 'completed',
      isFromActions: app?.slug === 'github-actions',
      changedAt: Date.parse(completed_at ?? started_at ?? '') || 0,
      url: details_url,
      said: [output.title, output.summary].filter(Boolean).join('\n'),
    })),
    ...[...latest.values()].map(({ context, state, created_at, target_url, description }) => ({
      name: context,
      state,
      isOver: state !== 'pending',
      isFromActions: false,
      changedAt: Date.parse(created_at),
      url: target_url ?? null,
      said: description ?? '',
    })),
  ];
}

/** The names of the checks that a branch's protection and its rulesets ask for before a merge. */
export async function listRequiredChecks(github: GitHub, branch: string): Promise<string[]> {
  const purpose = { to: `read which checks the branch ${branch} requires`, needs: 'contents: read' };
  const at = { ...github.at, branch };
  const { data } = await github.call(purpose, (api) => api.rest.repos.getBranch(at));
  const rules = await github
    .call(purpose, (api) => api.paginate(api.rest.repos.getBranchRules, { ...at, per_page: 100 }))
    .catch((error: unknown) => {
      // An older server, or a plan without rulesets.
      const isUnsold = error instanceof GitHubError && error.status === 403 && /upgrade to/i.test(error.message);
      if (isUnsold || hasStatus(error, 404)) return [];
      throw error;
    });
  const ruled = rules.flatMap((rule) =>
    rule.type === 'required_status_checks' ? (rule.parameters?.required_status_checks ?? []) : [],
  );
  return [...(data.protection?.required_status_checks?.contexts ?? []), ...ruled.map(({ context }) => context)];
}

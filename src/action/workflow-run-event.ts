import * as z from 'zod/mini';
import { DEPENDABOT, type GitHub, commitId, findPulls, fullName, listStatuses, readPull } from '../github/index.js';
import { OwnComments, changeKey, gateContext } from '../publish/index.js';
import { UserError, shortSha } from '../system/index.js';
import { type WorkflowEvent, parsePayload } from './read-event.js';
import type { ForkPolicy } from './read-inputs.js';
import { type EventRequest, type NoRequest, unapprovedRequest } from './request.js';

/** Only what GitHub itself says about the run. Its artifacts, outputs and conclusion are the change's to forge. */
const runEvent = z.object({
  repository: z.object({ default_branch: z.string() }),
  workflow_run: z.object({
    id: z.optional(z.int()),
    event: z.string(),
    head_sha: commitId,
    head_branch: z.nullable(z.string()),
    head_repository: z.nullable(z.object({ full_name: z.string() })),
    actor: z.nullish(z.object({ login: z.string() })),
  }),
});

/** The event `workflow_run`: takes over from a `pull_request` run that had no secrets. */
export async function requestOfWorkflowRun(
  github: GitHub,
  event: WorkflowEvent,
  forks: ForkPolicy,
): Promise<EventRequest | NoRequest> {
  const { repository, workflow_run: run } = parsePayload(runEvent, event);
  const { head_sha: sha, head_branch: branch, head_repository: source } = run;
  if (run.event !== 'pull_request') return { skip: 'The run that ended was not for a pull request.' };
  if (!source || !branch) return { skip: "The pull request's branch is gone." };
  if (source.full_name.toLowerCase() === fullName(event.repo).toLowerCase() && run.actor?.login !== DEPENDABOT) {
    return { skip: 'The pull request is from this repository, so its own run has reviewed it.' };
  }

  // The event's `pull_requests` is empty for a fork.
  const pulls = await findPulls(github, { repository: source.full_name, branch, sha });
  // A commit has one status for all its pull requests, and another branch's rules must not stand in for the main one's.
  const pull = pulls.length > 1 ? pulls.find(({ baseBranch }) => baseBranch === repository.default_branch) : pulls[0];
  if (pulls.length === 0) return { skip: `No open pull request is at ${shortSha(sha)} any more.` };
  if (!pull) {
    const numbers = pulls.map(({ number }) => `#${number}`).join(', ');
    throw new UserError(
      `${numbers} are all at ${shortSha(sha)}. Comment \`/review-swarm review\` on the one to review.`,
    );
  }

  const target = { ...(await readPull(github, pull.number)), headSha: sha };
  const verdict = (await new OwnComments(pull.number, false).list(github)).find(({ lens }) => lens === null);
  if (forks !== 'review' && verdict?.state.approved === changeKey(target)) {
    return { skip: 'This change has had its full review, or is having it now.' };
  }
  // Under `comments: quiet`, a clean review leaves no comment to record that.
  if (forks !== 'review' && !verdict && run.id !== undefined && (await hasPassedIn(github, sha, run.id))) {
    return { skip: 'The run that ended could review this change, and has passed it.' };
  }
  return unapprovedRequest(target, forks);
}

/** Whether the gate's latest status is a pass from that run, as Dependabot's runs can set when given write access. */
async function hasPassedIn(github: GitHub, sha: string, runId: number): Promise<boolean> {
  const contexts: string[] = [gateContext(false), gateContext(true)];
  const latest = (await listStatuses(github, sha)).findLast(({ context }) => contexts.includes(context));
  return latest?.state === 'success' && (latest.url ?? '').endsWith(`/actions/runs/${runId}`);
}

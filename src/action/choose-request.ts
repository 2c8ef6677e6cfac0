import type { HostedTarget } from '../git/index.js';
import { DEPENDABOT, type GitHub, isFork, readPull, targetOfPull } from '../github/index.js';
import { lacksCredentials } from '../models/index.js';
import { type Subject, chooseSubject } from './choose-subject.js';
import { requestOfComment } from './comment-event.js';
import type { ActionJob, WorkflowEvent } from './read-event.js';
import type { Inputs } from './read-inputs.js';
import type { EventRequest, NoRequest } from './request.js';
import { requestOfWorkflowRun } from './workflow-run-event.js';

const COMMENT_EVENTS = ['issue_comment', 'pull_request_review_comment'];
const NO_SECRETS =
  'This job cannot review the pull request: GitHub gives no secrets to runs for forks and Dependabot. Nothing is wrong ' +
  "with the change. The repository's follow-up workflow takes over when this job ends, and sets the status " +
  '`review-swarm`. If that says it is waiting, a maintainer comments `/review-swarm review`. If no status appears, a ' +
  "maintainer adds review-swarm's examples/workflows/review-swarm-follow-up.yml to the default branch.";

export async function chooseRequest(
  github: GitHub,
  event: WorkflowEvent,
  inputs: Inputs,
  job: ActionJob,
): Promise<EventRequest | NoRequest> {
  const { env } = job;
  // Anyone can cause these with the secrets present, so the input `pr` is no way round their checks.
  if (COMMENT_EVENTS.includes(event.name)) return requestOfComment(github, event, inputs, job);
  if (event.name === 'workflow_run') return requestOfWorkflowRun(github, event, inputs.forks);

  const subject = chooseSubject(event, inputs.pr, env);
  if (subject.kind === 'group') return { target: subject.target, queuedPr: subject.queuedPr };
  const outside = event.name === 'pull_request' && (isFork(subject.copy) || env.GITHUB_ACTOR === DEPENDABOT);
  if (outside && lacksCredentials(inputs.models, env))
    return { target: await targetOf(subject, github), refusal: NO_SECRETS };
  return { target: await targetOf(subject, github), approval: 'given' };
}

/** The commit is the event's. The base and description are today's, because a re-run replays an old event. */
export async function targetOf(subject: Subject, github: GitHub): Promise<HostedTarget> {
  if (subject.kind === 'group') return subject.target;
  const { number, copy } = subject;
  const pull = await readPull(github, number).catch((error: unknown) => {
    // Posting starts by reading the pull request again. If that fails too, it knows where to say `error`.
    const fromEvent = targetOfPull(github, number, copy);
    if (fromEvent) return fromEvent;
    throw error;
  });
  return { ...pull, headSha: copy?.head.sha ?? pull.headSha };
}

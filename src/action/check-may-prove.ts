import * as z from 'zod/mini';
import {
  DEPENDABOT,
  type GitHub,
  GitHubError,
  fullName,
  isFork,
  readHostedFile,
  readPullDetails,
  setStatus,
} from '../github/index.js';
import { gateContext } from '../publish/index.js';
import { type Environment, UserError } from '../system/index.js';
import { isTrial } from './read-base-config.js';
import type { ActionJob, WorkflowEvent } from './read-event.js';
import { heldSecrets } from './read-inputs.js';
import type { EventRequest } from './request.js';
import { grantOf } from './workflow-grants.js';

const REFUSED = 'The input `prove` is refused for a change from a fork or Dependabot';
const CURE =
  "Proving runs the change's code, which must not share a job with secrets or a write token. Take `prove` out of this " +
  "job, or set it only for this repository's own branches. To prove every change, add review-swarm's " +
  'examples/workflows/prove.yml as a workflow of its own.';

const pullEvent = z.object({ pull_request: z.looseObject({ number: z.int() }) });
const publicEvent = z.object({ repository: z.object({ private: z.literal(false) }) });

/** Rejects unless the change is from someone who can push, or the job is known to hold nothing worth taking. */
export async function checkMayProve(
  github: GitHub,
  event: WorkflowEvent,
  { target, queuedPr }: EventRequest,
  job: ActionJob,
): Promise<void> {
  const { env } = job;
  const number = target.pr ?? queuedPr;
  const isOwn = number !== undefined && !(await readPullDetails(github, number)).outside;
  if (isOwn && env.GITHUB_ACTOR !== DEPENDABOT) return;

  const danger = await dangerOf(github, event, number, env);
  // GitHub does not tell a token's permissions. A token that can set this status is refused, so it is always true.
  const description = `${REFUSED} in a job with secrets or a write token`;
  const context = gateContext(await isTrial(job, target));
  const status = { sha: target.headSha, context, state: 'error', description } as const;
  const canWrite = await setStatus(github, { ...status, url: event.runUrl }).then(
    () => true,
    (error: unknown) => (danger || (error instanceof GitHubError && error.denied) ? false : Promise.reject(error)),
  );
  if (danger || canWrite) throw new UserError(`${REFUSED}, because ${danger ?? "this job's token can write"}. ${CURE}`);
}

/** Why the job may hold a secret or a write token. Null if it is known not to. */
async function dangerOf(
  github: GitHub,
  event: WorkflowEvent,
  number: number | undefined,
  env: Environment,
): Promise<string | null> {
  const copy = pullEvent.safeParse(event.payload).data?.pull_request;
  if (event.name !== 'pull_request' && event.name !== 'merge_group')
    return `a run on ${event.name} has the repository's own rights, such as to write its caches`;
  if (event.name === 'pull_request' && copy?.number !== number) return 'this run is for another pull request';
  const [held] = heldSecrets(env);
  if (held) return `this job has the secret \`${held}\``;
  if (env.ACTIONS_ID_TOKEN_REQUEST_TOKEN) return 'this job has `id-token: write`';
  // Only here does GitHub withhold both, whatever the workflow and the repository's settings say.
  if (copy && isFork(copy) && publicEvent.safeParse(event.payload).success) return null;
  return dangerInWorkflow(github, env);
}

async function dangerInWorkflow(github: GitHub, env: Environment): Promise<string | null> {
  const unknown = 'what this job holds cannot be told';
  const [, repo, path] = /^([^/]+\/[^/]+)\/(.+?\.ya?ml)@/.exec(env.GITHUB_WORKFLOW_REF ?? '') ?? [];
  if (!path || !env.GITHUB_WORKFLOW_SHA || repo?.toLowerCase() !== fullName(github.repo).toLowerCase())
    return `${unknown}: GITHUB_WORKFLOW_REF and GITHUB_WORKFLOW_SHA name no workflow of this repository`;
  try {
    const grant = grantOf((await readHostedFile(github, path, env.GITHUB_WORKFLOW_SHA)) ?? '');
    return grant && `${path} ${grant}`;
  } catch (error) {
    if (!(error instanceof GitHubError)) throw error;
    return `${unknown} (${error.message})`;
  }
}

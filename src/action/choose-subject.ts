import * as z from 'zod/mini';
import type { HostedTarget } from '../git/index.js';
import { checkHost, commitId, fullName, parsePullArgument } from '../github/index.js';
import { type Environment, UserError } from '../system/index.js';
import { type WorkflowEvent, parsePayload } from './read-event.js';

/** What an event asks to have reviewed. */
export type Subject =
  | { kind: 'pull'; number: number; /** The event's copy of the pull request, if it has one. */ copy: PullCopy | null }
  | { kind: 'group'; target: HostedTarget; /** The pull request that it is to merge. */ queuedPr: number | undefined };

type PullCopy = z.infer<typeof pullEvent>['pull_request'];

const pullEvent = z.object({
  pull_request: z.looseObject({ number: z.int(), head: z.looseObject({ sha: commitId }) }),
});
const dispatchEvent = z.object({
  inputs: z.object({ pr: z.union([z.string().check(z.trim(), z.minLength(1)), z.number()]) }),
});
const groupEvent = z.object({
  repository: z.object({ clone_url: z.string() }),
  merge_group: z.object({ head_sha: commitId, head_ref: z.string(), base_sha: commitId, base_ref: z.string() }),
});

const EVENTS = new Map<string, (event: WorkflowEvent, env: Environment) => Subject>([
  ['pull_request', ofPullEvent],
  ['merge_group', ofGroupEvent],
  ['workflow_dispatch', ofDispatch],
]);

/** `pr` is the Action's input, and wins over the event. */
export function chooseSubject(event: WorkflowEvent, pr: string, env: Environment): Subject {
  if (pr) return ofNamedPull(event, pr, env);
  const choose = EVENTS.get(event.name);
  if (choose) return choose(event, env);
  throw new UserError(
    `The event "${event.name}" does not say what to review. Set the input \`pr\`, or run on ${[...EVENTS.keys()].join(', ')}.`,
  );
}

function ofPullEvent(event: WorkflowEvent): Subject {
  const copy = parsePayload(pullEvent, event).pull_request;
  return { kind: 'pull', number: copy.number, copy };
}

function ofGroupEvent(event: WorkflowEvent, env: Environment): Subject {
  const { repository, merge_group: group } = parsePayload(groupEvent, event);
  const target: HostedTarget = {
    kind: 'hosted',
    remote: { url: repository.clone_url, token: env.GITHUB_TOKEN },
    pr: null,
    title: '',
    description: '',
    headSha: group.head_sha,
    headRef: group.head_ref,
    baseRef: group.base_ref,
    baseSha: group.base_sha,
  };
  const queued = /\/pr-(\d+)-[\da-f]+$/.exec(group.head_ref)?.[1];
  return { kind: 'group', target, queuedPr: queued === undefined ? undefined : Number(queued) };
}

function ofDispatch(event: WorkflowEvent, env: Environment): Subject {
  const pr = dispatchEvent.safeParse(event.payload).data?.inputs.pr;
  if (pr !== undefined) return ofNamedPull(event, String(pr), env);
  throw new UserError('A workflow_dispatch run must name a pull request. Set the input `pr` to its number or URL.');
}

function ofNamedPull(event: WorkflowEvent, text: string, env: Environment): Subject {
  const { number, repo, host } = parsePullArgument(text);
  checkHost(host, env);
  if (repo && fullName(repo).toLowerCase() !== fullName(event.repo).toLowerCase()) {
    throw new UserError(
      `The input \`pr\` is in ${fullName(repo)}, but this workflow gates ${fullName(event.repo)}. Run it in that repository.`,
    );
  }
  const copy = pullEvent.safeParse(event.payload).data?.pull_request;
  return { kind: 'pull', number, copy: copy?.number === number ? copy : null };
}

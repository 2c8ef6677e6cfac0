import { warning } from '@actions/core';
import * as z from 'zod/mini';
import { type GitHub, type PullDetails, type Reaction, canWrite, react, readPullDetails } from '../github/index.js';
import {
  type Command,
  type OwnComment,
  OwnComments,
  changeKey,
  parseCommands,
  storedMemories,
} from '../publish/index.js';
import { plainText } from '../report/index.js';
import { decodeMemory } from '../review/index.js';
import { messageOf, shortSha } from '../system/index.js';
import { type WorkflowEvent, parsePayload } from './read-event.js';
import type { ForkPolicy } from './read-inputs.js';
import { type EventRequest, type NoRequest, unapprovedRequest } from './request.js';

const commentEvent = z.object({
  action: z.string(),
  issue: z.object({ number: z.int(), pull_request: z.optional(z.unknown()) }),
  comment: z.object({
    id: z.int(),
    body: z.nullish(z.string()),
    created_at: z.string(),
    user: z.nullable(z.object({ login: z.string(), type: z.string() })),
  }),
});

/** The event `issue_comment`. It answers with a reaction and in the log, because a comment would send mail. */
export async function requestOfComment(
  github: GitHub,
  event: WorkflowEvent,
  forks: ForkPolicy,
): Promise<EventRequest | NoRequest> {
  const { action, issue, comment } = parsePayload(commentEvent, event);
  const { user } = comment;
  const commands = parseCommands(comment.body ?? '');
  if (action !== 'created' || !issue.pull_request || !user || user.type === 'Bot' || commands.length === 0) {
    return { skip: "This is not a person's new command on a pull request." };
  }
  const answer = async (reaction: Reaction, problems: readonly string[]): Promise<void> => {
    for (const problem of problems) warning(plainText(problem));
    await react(github, comment.id, reaction).catch((error: unknown) => warning(plainText(messageOf(error))));
  };
  const refused = { skip: 'The command was not carried out.' };

  if (!(await canWrite(github, user.login))) {
    await answer('refused', [`${user.login} does not have write access to this repository, which a command takes.`]);
    return refused;
  }
  const [pull, own] = await Promise.all([
    readPullDetails(github, issue.number),
    new OwnComments(issue.number, false).list(github),
  ]);
  const { request, problems } = interpretCommands(commands, { pull, own, forks, writtenAt: comment.created_at });
  await answer(problems.length > 0 ? 'unclear' : 'accepted', problems);
  return request ?? refused;
}

interface PullState {
  pull: PullDetails;
  /** The gate's comments. */
  own: readonly OwnComment[];
  forks: ForkPolicy;
  /** When the commands were posted, by GitHub's clock. */
  writtenAt: string;
}

/** What a maintainer's commands lead to, and what is wrong with them. */
function interpretCommands(
  commands: readonly Command[],
  { pull, own, forks, writtenAt }: PullState,
): { request: EventRequest | null; problems: string[] } {
  const { target } = pull;
  if (!pull.open) return { request: null, problems: ['The pull request is closed. Reopen it, then comment again.'] };
  const problems = commands.flatMap((command) => problemWith(command, own) ?? []);
  const valid = new Set(commands.flatMap((command) => (problemWith(command, own) === null ? command.kind : [])));
  if (valid.size === 0) return { request: null, problems };

  const verdict = own.find(({ lens }) => lens === null);
  const approved = !pull.outside || forks === 'review' || verdict?.state.approved === changeKey(target);
  // The event names no commit, and a commit's dates are its author's to choose. The verdict comment's are GitHub's.
  const shown = verdict?.state.head === target.headSha;
  const seen = shown && Date.parse(verdict.updatedAt) < Date.parse(writtenAt);
  if (valid.has('review') && (approved || seen))
    return { request: { target, approval: 'given', reuse: 'never' }, problems };
  if (approved) return { request: { target, approval: 'given', reuse: 'same-change' }, problems };

  if (valid.has('review')) {
    problems.push(
      `The pull request is at ${shortSha(target.headSha)}, and its verdict comment has changed since the command, or ` +
        'was not about that commit. No model was asked. Look at the commit, then comment `/review-swarm review` again.',
    );
  }
  // The probes' run puts this commit in the verdict comment, so that the next command can approve it.
  return { request: valid.has('dismiss') || !shown ? unapprovedRequest(target, forks) : null, problems };
}

function problemWith(command: Command, own: readonly OwnComment[]): string | null {
  if (command.kind === 'invalid') return command.problem;
  if (command.kind === 'review' || isKnown(command.id, own)) return null;
  return `No finding on this pull request has the id ${command.id}. Copy the id from the review into a new comment.`;
}

/** A comment that says "reviewing" shows no ids, and a memory that had to shrink holds only a model's blockers. */
function isKnown(id: string, own: readonly OwnComment[]): boolean {
  const remembered = [...storedMemories(own).values()]
    .flatMap(({ data }) => decodeMemory(data) ?? [])
    .flatMap(({ findings, probed }) => [...findings.map(({ finding }) => finding), ...probed]);
  return remembered.some((finding) => finding.id === id) || own.some(({ body }) => body.includes(`id \`${id}\``));
}

import { warning } from '@actions/core';
import * as z from 'zod/mini';
import { canWrite } from '../../github/account.js';
import { type Reaction, react } from '../../github/comments.js';
import type { GitHub } from '../../github/connect.js';
import { readPullDetails } from '../../github/pulls.js';
import { OwnComments } from '../../publish/comments/own-comments.js';
import { parseCommands } from '../../publish/disputes/parse-commands.js';
import { plainText } from '../../report/sanitise/plain-text.js';
import { messageOf } from '../../system/errors.js';
import type { EventRequest, NoRequest } from './order.js';
import { type WorkflowEvent, parsePayload } from './read-event.js';
import type { ForkPolicy } from './read-inputs.js';
import { interpretCommands } from './weigh-commands.js';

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

import { info, warning } from '@actions/core';
import { type GitHub, type PullDetails, type ReviewComment, lookUpDiscussion } from '../github/index.js';
import { ask } from '../library/index.js';
import { type InlineEntry, type Message, conversationOf } from '../publish/index.js';
import { type Reply, plainText } from '../report/index.js';
import type { Question } from '../review/index.js';
import { createRedactor, messageOf } from '../system/index.js';
import type { ActionJob } from './read-event.js';
import type { Inputs } from './read-inputs.js';

const NO_MODEL =
  'There is no model to answer that: the workflow that obeys commands says `model: none`, or has no API key. ' +
  'Give it the same `model` and key as the workflow that reviews. A lens whose `paths` match no changed file has no ' +
  'model either.';

/** `/review-swarm ask`. Resolves to the answer, or to a note that says why there is none. */
export async function askModel(
  github: GitHub,
  { target }: PullDetails,
  question: Question,
  { models, lenses, effort }: Inputs,
  { cwd, env, signal }: ActionJob,
): Promise<Pick<Reply, 'notes' | 'answer'>> {
  const conversation = target.pr === null ? undefined : conversationOf(github, target.pr);
  const chosen = { target, lookUp: lookUpDiscussion(github), conversation };
  const unanswered = (why: string): Pick<Reply, 'notes'> => {
    warning(plainText(why));
    return { notes: [why] };
  };
  try {
    const options = { chosen, cwd: env.GITHUB_WORKSPACE || cwd, env, models, lenses, effort, signal };
    const answer = await ask(question, options);
    if (!answer) return unanswered(NO_MODEL);
    info(plainText(`${answer.model} has answered the question.`));
    return { notes: [], answer };
  } catch (error) {
    signal.throwIfAborted();
    const cause = await createRedactor(env).text(messageOf(error));
    return unanswered(`The question was not answered. To try again, ask in a new comment. ${cause}`);
  }
}

/** The thread that `root` starts, up to the comment `askedIn`. `findings` are those that `root` shows. */
export function threadOf(
  root: ReviewComment,
  findings: readonly InlineEntry[],
  messages: readonly Message[],
  askedIn: number,
): Question['thread'] {
  const comments = messages
    .filter(({ id, thread }) => thread?.id === root.id && id < askedIn)
    .map(({ author, body }) => ({ by: author?.login ?? 'ghost', text: body.replace(/<!--[^]*?(?:-->|$)\n?/g, '') }));
  return { path: root.path, line: root.place?.line ?? null, lens: findings[0]?.lens, comments };
}

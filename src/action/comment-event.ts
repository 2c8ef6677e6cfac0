import { warning } from '@actions/core';
import { type GitHub, type Reaction, canWrite, react, readPullDetails } from '../github/index.js';
import {
  type Message,
  type OwnComment,
  OwnComments,
  accessChecker,
  findingsOf,
  guestKey,
  listMessages,
  parseCommands,
  parseInline,
  postReply,
  repliesIn,
  storedMemories,
  writerKey,
} from '../publish/index.js';
import { type Reply, plainText, renderReply } from '../report/index.js';
import { type Question, decodeMemory } from '../review/index.js';
import { messageOf } from '../system/index.js';
import { askModel, threadOf } from './ask-command.js';
import { interpretCommands } from './interpret-commands.js';
import { readBaseConfig } from './read-base-config.js';
import { type CommandEvent, readCommandEvent } from './read-command-event.js';
import type { ActionJob, WorkflowEvent } from './read-event.js';
import type { Inputs } from './read-inputs.js';
import type { EventRequest, NoRequest } from './request.js';

const warn = (problem: unknown): void => warning(plainText(messageOf(problem)));

/** Answers a comment's commands, and resolves to the review that they call for. */
export async function requestOfComment(
  github: GitHub,
  event: WorkflowEvent,
  inputs: Inputs,
  job: ActionJob,
): Promise<EventRequest | NoRequest> {
  const given = readCommandEvent(event);
  if ('skip' in given) return given;
  return (await canWrite(github, given.comment.by))
    ? answerWriter(github, given, inputs, job)
    : answerGuest(github, given);
}

async function answerGuest(github: GitHub, given: CommandEvent): Promise<NoRequest> {
  const { pr, comment } = given;
  const help = parseCommands(comment.body).every(({ kind }) => kind === 'help');
  const refusal =
    `${comment.by} does not have write access to this repository, which that command takes. ` +
    'If a finding is wrong, say why in a comment, and ask a maintainer to dismiss it.';
  const notes = help ? [] : [refusal];
  await acknowledge(github, given, help ? 'accepted' : 'refused', notes);
  const messages = await listMessages(github, pr);
  await reply(github, given, guestKey(comment, messages, await repliesIn(github, messages)), { notes, help });
  return { skip: help ? 'The command needs no review.' : 'The command was not carried out.' };
}

async function answerWriter(
  github: GitHub,
  given: CommandEvent,
  inputs: Inputs,
  job: ActionJob,
): Promise<EventRequest | NoRequest> {
  const { pr, comment, writtenAt } = given;
  const [pull, { own, all }] = await Promise.all([
    readPullDetails(github, pr),
    new OwnComments(pr, false).read(github),
  ]);
  const messages = await listMessages(github, pr, all);
  const key = writerKey(comment, await repliesIn(github, messages));
  const root = messages.find(({ thread }) => thread?.id === comment.thread)?.thread ?? null;
  const inThread = await findingsOf(root, accessChecker(github));
  const commands = parseCommands(
    comment.body,
    inThread.map(({ id }) => id),
  );
  // Only the author's dismissal depends on the config, which takes a fetch to read.
  const isOwnDismissal = comment.by === pull.author && commands.some(({ kind }) => kind === 'dismiss');
  const findings = rememberedIn(own);
  const { request, problems, dismissed, question } = interpretCommands(commands, {
    pull,
    own,
    known: new Set([...findings.map(({ id }) => id), ...shownIds(own, messages)]),
    forks: inputs.forks,
    dismiss: isOwnDismissal && pull.open ? (await readBaseConfig(job, pull.target))?.dismiss : 'writers',
    by: comment.by,
    writtenAt,
  });
  await acknowledge(github, given, problems.length > 0 ? 'unclear' : 'accepted', problems);

  const thread = root ? threadOf(root, inThread, messages, comment.id) : undefined;
  // A comment that has had its reply has no key, so a job that is run again does not pay for a second answer.
  const asked =
    question !== null && key !== null
      ? await askModel(github, pull, { text: question, findings, thread }, inputs, job)
      : null;
  // In the conversation the reaction is enough, since a comment sends mail. A thread is read as a whole, later.
  const confirmation = comment.thread !== null && dismissed.length > 0 ? [confirm(dismissed)] : [];
  await reply(github, given, key, {
    notes: [...confirmation, ...(asked?.notes ?? []), ...problems],
    answer: asked?.answer,
    help: commands.some(({ kind }) => kind === 'help'),
  });
  return request ?? { skip: problems.length > 0 ? 'The command was not carried out.' : 'The command needs no review.' };
}

function confirm(ids: readonly string[]): string {
  const named = [...new Set(ids)].map((id) => `\`${id}\``).join(' and ');
  return `Dismissed ${named} for this pull request. To take that back, delete your reply and comment \`/review-swarm review\`.`;
}

function rememberedIn(own: readonly OwnComment[]): Question['findings'] {
  return [...storedMemories(own).values()]
    .flatMap(({ data }) => decodeMemory(data) ?? [])
    .flatMap(({ findings, probed }) => [...findings.map(({ finding }) => finding), ...probed]);
}

/** A comment that says "reviewing" shows no ids, and a memory that had to shrink holds only a model's blockers. */
function shownIds(own: readonly OwnComment[], messages: readonly Message[]): string[] {
  return [
    ...own.flatMap(({ body }) => [...body.matchAll(/id `([\da-f]{8})`/g)].map(([, id = '']) => id)),
    ...messages.flatMap(({ body, thread }) => (thread && parseInline(body)?.entries.map(({ id }) => id)) ?? []),
  ];
}

/** A reaction or a reply that cannot be posted must not keep a review from running. */
async function acknowledge(
  github: GitHub,
  { comment }: CommandEvent,
  reaction: Reaction,
  problems: readonly string[],
): Promise<void> {
  new Set(problems).forEach((problem) => warn(problem));
  await react(github, { id: comment.id, inline: comment.thread !== null }, reaction).catch(warn);
}

async function reply(github: GitHub, { pr, comment }: CommandEvent, key: string | null, said: Reply): Promise<void> {
  const markdown = renderReply(said, github.url);
  if (key !== null && markdown !== '') await postReply(github, { pr, comment, key }, markdown).catch(warn);
}

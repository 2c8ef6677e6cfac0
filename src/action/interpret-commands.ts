import type { Config } from '../config/index.js';
import type { PullDetails } from '../github/index.js';
import { type Command, type OwnComment, changeKey } from '../publish/index.js';
import { shortSha } from '../system/index.js';
import type { ForkPolicy } from './read-inputs.js';
import { type EventRequest, unapprovedRequest } from './request.js';

interface PullState {
  pull: PullDetails;
  /** The gate's comments. */
  own: readonly OwnComment[];
  /** The ids of the findings on the pull request. */
  known: ReadonlySet<string>;
  forks: ForkPolicy;
  /** Undefined if the config could not be read. */
  dismiss: Config['dismiss'] | undefined;
  /** Who gave the commands, and when, by GitHub's clock. */
  by: string;
  writtenAt: string;
}

/** What a maintainer's commands lead to, and what is wrong with them. */
interface Interpreted {
  request: EventRequest | null;
  problems: string[];
  dismissed: string[];
  question: string | null;
}

const CLOSED = 'The pull request is closed. Reopen it, then comment again.';
const NO_CONFIG =
  'The config could not be read, so it is not known whether you may dismiss a finding on your own pull request. The ' +
  "follow-up workflow's log says why. If you may, your dismissal counts from the next review on.";
const NOT_APPROVED =
  'No model was asked: this change is from a fork or Dependabot, and no one has approved sending it to a model. ' +
  'Look at the commit, comment `/review-swarm review`, then ask again.';

/** `help` needs no deciding, and is passed over. */
export function interpretCommands(commands: readonly Command[], state: PullState): Interpreted {
  const given = commands.filter(({ kind }) => kind !== 'help');
  if (!state.pull.open)
    return { request: null, problems: given.length > 0 ? [CLOSED] : [], dismissed: [], question: null };
  const problems = given.flatMap((command) => problemWith(command, state) ?? []);
  const valid = given.filter((command) => problemWith(command, state) === null);
  const dismissed = valid.flatMap((command) => (command.kind === 'dismiss' ? command.id : []));
  const [question = null, ...more] = valid.flatMap((command) => (command.kind === 'ask' ? command.question : []));
  if (more.length > 0) problems.push('Only the first question of a comment is answered.');

  const { request, problem } = chooseReview(new Set(valid.map(({ kind }) => kind)), state);
  if (problem) problems.push(problem);
  const mayAsk = isApproved(state) || request?.approval === 'given';
  if (question !== null && !mayAsk) problems.push(NOT_APPROVED);
  return { request, problems, dismissed, question: mayAsk ? question : null };
}

function isApproved({ pull, own, forks }: PullState): boolean {
  const verdict = own.find(({ lens }) => lens === null);
  return !pull.outside || forks === 'review' || verdict?.state.approved === changeKey(pull.target);
}

function chooseReview(
  valid: ReadonlySet<Command['kind']>,
  state: PullState,
): { request: EventRequest | null; problem?: string } {
  if (!valid.has('review') && !valid.has('dismiss')) return { request: null };
  const { pull, own, forks, writtenAt } = state;
  const { target } = pull;
  const verdict = own.find(({ lens }) => lens === null);
  const approved = isApproved(state);
  // The event names no commit, and a commit's dates are its author's to choose. The verdict comment's are GitHub's.
  const shown = verdict?.state.head === target.headSha;
  const seen = shown && Date.parse(verdict.updatedAt) < Date.parse(writtenAt);
  if (valid.has('review') && (approved || seen)) return { request: { target, approval: 'given', reuse: 'never' } };
  if (approved) return { request: { target, approval: 'given', reuse: 'same-change' } };

  const unseen =
    `The pull request is at ${shortSha(target.headSha)}, and its verdict comment has changed since the command, or ` +
    'was not about that commit. No model was asked. Look at the commit, then comment `/review-swarm review` again.';
  // The probes' run puts this commit in the verdict comment, so that the next command can approve it.
  const request = valid.has('dismiss') || !shown ? unapprovedRequest(target, forks) : null;
  return { request, problem: valid.has('review') ? unseen : undefined };
}

function problemWith(command: Command, { known, dismiss, by, pull }: PullState): string | null {
  if (command.kind === 'invalid') return command.problem;
  if (command.kind !== 'dismiss') return null;
  if (dismiss === undefined) return NO_CONFIG;
  if (dismiss === 'others' && by === pull.author) {
    return (
      'You opened this pull request, and the config says `dismiss: others`, so you cannot dismiss its findings. ' +
      'Ask someone else with write access.'
    );
  }
  if (known.has(command.id)) return null;
  return `No finding on this pull request has the id ${command.id}. Copy the id from the review into a new comment.`;
}

import type { PullDetails } from '../../github/pulls.js';
import { changeKey } from '../../publish/comments/comment-format.js';
import type { OwnComment } from '../../publish/comments/own-comments.js';
import type { Command } from '../../publish/disputes/parse-commands.js';
import { storedMemories } from '../../publish/memory/stored-memories.js';
import { decodeMemory } from '../../review/memory/encode-memory.js';
import { shortSha } from '../../system/words.js';
import { type EventRequest, unapprovedRequest } from './order.js';
import type { ForkPolicy } from './read-inputs.js';

interface PullState {
  pull: PullDetails;
  /** The gate's comments. */
  own: readonly OwnComment[];
  forks: ForkPolicy;
  /** When the commands were posted, by GitHub's clock. */
  writtenAt: string;
}

/** What a maintainer's commands lead to, and what is wrong with them. */
export function interpretCommands(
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

import type { HostedTarget } from '../git/index.js';
import type { GitHub, StatusContext } from '../github/index.js';
import { type CommentState, STATE_VERSION, type StoredMemory, changeKey } from './comments/comment-format.js';
import type { OwnComments } from './comments/own-comments.js';
import type { PullMemory } from './memory/pull-memory.js';

/** Where and how a run posts. */
export interface Destination {
  github: GitHub;
  target: HostedTarget;
  context: StatusContext;
  /** The page of the workflow run. */
  runUrl?: string;
  /** One comment for everything. */
  fold?: boolean;
  /** Whether the change may be sent to a model, or waits for a maintainer to say so. Absent, it records neither. */
  approval?: 'given' | 'awaited';
  /** For a merge group: the pull request whose memory and dismissals it reads. */
  queuedPr?: number;
  /** Remarks on how the run was set up, to add to the report's notices. */
  notices?: readonly string[];
  /** Whether a token that cannot post is as intended, and so gets no warning. */
  mayBeReadOnly?: boolean;
  onWarning: (text: string) => void;
}

/** What a run speaks for. */
export interface Scope {
  /** Whether it covers every lens of the base's config, and so writes the status and the verdict comment. */
  complete: boolean;
  /** The lenses that it is known to run. */
  lenses: readonly string[];
  /** Whether runs of the gate's other lenses should wait for it, to post their inline comments in one review. */
  shared?: boolean;
}

/** One run's access to the comments of its pull request. */
export interface PostingContext extends Destination {
  comments: OwnComments;
  scope: Scope;
  memory: PullMemory;
}

export function isLocal({ context }: Destination): boolean {
  return context !== 'review-swarm';
}

/** A run of some lenses may not write the verdict comment, so it keeps to their comments. */
export function isFolded({ fold = false, scope }: PostingContext): boolean {
  return fold && scope.complete;
}

export function stateOf({ target, comments, scope, approval }: PostingContext, memory: StoredMemory[]): CommentState {
  return {
    version: STATE_VERSION,
    head: target.headSha,
    local: comments.local,
    partial: !scope.complete,
    approved: approval === 'given' ? changeKey(target) : null,
    memory,
  };
}

import type { Config } from '../config/index.js';
import type { HostedTarget } from '../git/index.js';
import type { GitHub, StatusContext } from '../github/index.js';
import { type CommentState, STATE_VERSION, type StoredMemory, changeKey } from './comments/comment-format.js';
import type { OwnComments } from './comments/own-comments.js';
import type { PullMemory } from './memory/pull-memory.js';

/** Where and how a run posts. */
export interface Destination {
  github: GitHub;
  target: HostedTarget;
  /** The gate's or a laptop's. In a trial, the gate sets `review-swarm/advisory` in its place. */
  context: Exclude<StatusContext, 'review-swarm/advisory'>;
  /** The page of the workflow run. */
  runUrl?: string;
  /** Stands for `comments: folded`, whatever the config says. */
  fold?: boolean;
  /** Whether the change may be sent to a model, or waits for a maintainer to say so. Absent, it records neither. */
  approval?: 'given' | 'awaited';
  /** Whether a maintainer can still approve the change, which takes a verdict comment that names its commit. */
  approvable?: boolean;
  /** For a run of some lenses: an `aggregate` job follows, so the status is to be pending until then. */
  leavesPending?: boolean;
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
  /** Whether the lenses ran in other jobs, which have written the lenses' comments. */
  verdictOnly?: boolean;
}

/** One run's access to the comments of its pull request. */
export interface PostingContext extends Destination {
  comments: OwnComments;
  scope: Scope;
  memory: PullMemory;
  style: Config['comments'];
  trial: boolean;
}

export function isLocal({ context }: Destination): boolean {
  return context !== 'review-swarm';
}

/**
 * Whether the verdict comment holds the lenses' transcripts and memory. Jobs that each run some of the lenses would
 * overwrite each other there, so they keep to their lenses' comments.
 */
export function hasOneComment({ style, scope }: PostingContext): boolean {
  return style !== 'full' && scope.complete && !scope.verdictOnly;
}

export function stateOf(thread: PostingContext, memory: StoredMemory[]): CommentState {
  const { target, comments, scope, approval, trial } = thread;
  return {
    version: STATE_VERSION,
    head: target.headSha,
    local: comments.local,
    partial: !scope.complete,
    approved: approval === 'given' ? changeKey(target) : null,
    trial: trial || undefined,
    memory,
  };
}

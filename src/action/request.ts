import type { HostedTarget } from '../git/index.js';
import type { Destination } from '../publish/index.js';
import type { Reuse } from '../review/index.js';
import type { ForkPolicy } from './read-inputs.js';

/** The review that an event calls for. */
export interface EventRequest extends Pick<Destination, 'target' | 'approval' | 'queuedPr'> {
  /** In place of the input `model`. */
  models?: string[];
  reuse?: Reuse;
  /** Why this job cannot do the review, which the follow-up workflow then does. */
  refusal?: string;
}

/** An event that calls for none, and the reason, for the log. */
export interface NoRequest {
  skip: string;
}

/** For a change from a fork or Dependabot that no maintainer has approved. */
export function unapprovedRequest(target: HostedTarget, forks: ForkPolicy): EventRequest {
  if (forks === 'review') return { target, approval: 'given' };
  return { target, models: ['none'], approval: forks === 'wait' ? 'awaited' : undefined };
}

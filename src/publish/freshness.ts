import type { HostedTarget } from '../git/index.js';
import { type GitHub, type StatusContext, newerRun, readPull } from '../github/index.js';

/** What has happened since a run read its target. Any of these makes its result old news. */
export interface Freshness {
  /** The pull request has another head. The result still holds for its own commit. */
  pushed: boolean;
  /** The base, title or description differs, so the result no longer holds even for its own commit. */
  edited: boolean;
  /** Another run has started on the same commit. The run that started last has the last word. */
  overtaken: 'running' | 'ended' | null;
}

export const CURRENT: Freshness = { pushed: false, edited: false, overtaken: null };

/** `sinceId` is the status that marks this run's start, if there is one: as a rule, its own pending status. */
export async function checkFreshness(
  github: GitHub,
  target: HostedTarget,
  context: StatusContext,
  sinceId: number | null,
): Promise<Freshness> {
  const [now, overtaken] = await Promise.all([
    target.pr === null ? target : readPull(github, target.pr),
    sinceId === null ? null : newerRun(github, target.headSha, context, sinceId),
  ]);
  return {
    pushed: now.headSha !== target.headSha,
    edited: now.baseRef !== target.baseRef || now.title !== target.title || now.description !== target.description,
    overtaken,
  };
}

export function isCurrent({ pushed, edited, overtaken }: Freshness): boolean {
  return !pushed && !edited && !overtaken;
}

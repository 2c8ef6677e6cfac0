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

/** `pendingId` is the pending status that this run set, if it set one. */
export async function checkFreshness(
  github: GitHub,
  target: HostedTarget,
  context: StatusContext,
  pendingId: number | null,
): Promise<Freshness> {
  const [now, overtaken] = await Promise.all([
    target.pr === null ? target : readPull(github, target.pr),
    pendingId === null ? null : newerRun(github, target.headSha, context, pendingId),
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

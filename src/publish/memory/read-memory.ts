import type { Config } from '../../config/index.js';
import { allowedDismissals } from '../../review/index.js';
import type { Redactor } from '../../system/index.js';
import { OwnComments } from '../comments/own-comments.js';
import { type Destination, isLocal } from '../destination.js';
import { readDismissals } from '../disputes/read-dismissals.js';
import { PullMemory } from './pull-memory.js';
import { decodeMemories } from './stored-memories.js';

/** What a pull request's comments remember. It rejects if they cannot be read, because starting afresh would forget blockers. */
export async function readMemory(to: Destination): Promise<PullMemory> {
  const pr = to.target.pr ?? to.queuedPr;
  if (pr === undefined) return new PullMemory();
  const { own, all } = await new OwnComments(pr, isLocal(to)).read(to.github);
  return new PullMemory(
    decodeMemories(own),
    await readDismissals(to.github, pr, { comments: all, onWarning: to.onWarning }),
  );
}

/** The same, with only the dismissals that `dismiss` allows, and secrets masked in their reasons. */
export async function readMaskedMemory(
  to: Destination,
  redactor: Redactor,
  dismiss: Config['dismiss'],
): Promise<PullMemory> {
  const { earlier, dismissals } = await readMemory(to);
  const masked = allowedDismissals(dismissals, dismiss).map(async (each) => ({
    ...each,
    reason: await redactor.text(each.reason),
  }));
  return new PullMemory(earlier, await Promise.all(masked));
}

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
  return new PullMemory(decodeMemories(own), await readDismissals(to.github, all, to.onWarning));
}

/** The same, with secrets masked in the reasons for dismissals. */
export async function readMaskedMemory(to: Destination, redactor: Redactor): Promise<PullMemory> {
  const { earlier, dismissals } = await readMemory(to);
  const masked = dismissals.map(async (each) => ({ ...each, reason: await redactor.text(each.reason) }));
  return new PullMemory(earlier, await Promise.all(masked));
}

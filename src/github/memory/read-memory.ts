import { readDismissals } from '../disputes/read-dismissals.js';
import { OwnComments } from '../own-comments.js';
import { type Destination, isLocal } from '../thread.js';
import { PullMemory } from './pull-memory.js';
import { decodeMemories } from './stored-memories.js';

/** What a pull request's comments remember. It rejects if they cannot be read: that is no first round. */
export async function readMemory(to: Destination): Promise<PullMemory> {
  const pr = to.target.pr ?? to.queuedPr;
  if (pr === undefined) return new PullMemory();
  const { own, all } = await new OwnComments(pr, isLocal(to)).read(to.github);
  return new PullMemory(decodeMemories(own), await readDismissals(to.github, all, to.onWarning));
}

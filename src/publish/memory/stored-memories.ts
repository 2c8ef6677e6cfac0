import { type LensMemory, decodeMemory, encodeMemory } from '../../review/index.js';
import { UserError } from '../../system/index.js';
import type { StoredMemory } from '../comments/comment-format.js';
import type { OwnComment } from '../comments/own-comments.js';

/** Characters of a lens's comment. */
export const LENS_ROOM = 24_000;
/** Characters of the verdict comment, for all the lenses that it holds. */
export const VERDICT_ROOM = 36_000;

/** The newest memory of each lens, whichever comment holds it. */
export function storedMemories(comments: readonly OwnComment[]): Map<string, StoredMemory> {
  const all = comments.flatMap(({ state }) => state.memory);
  return new Map(all.toSorted((a, b) => a.serial - b.serial).map((stored) => [stored.lens, stored]));
}

/** Throws rather than start afresh, which could turn red to green. */
export function decodeMemories(comments: readonly OwnComment[]): Map<string, LensMemory> {
  const decoded = [...storedMemories(comments).values()].map((stored): [string, LensMemory] => {
    const memory = decodeMemory(stored.data);
    if (memory) return [stored.lens, memory];
    const lens = comments.find(({ state }) => state.memory.includes(stored))?.lens;
    throw new UserError(
      `The earlier findings in the ${lens ? `${lens} lens's` : 'verdict'} comment cannot be read: it was edited, or ` +
        'written by a later release. Delete that comment to forget them, then run the review again.',
    );
  });
  return new Map(decoded);
}

/** Shares `room` out, the shortest first, so that what one leaves goes to the longer ones. */
export function fitMemories(memories: readonly StoredMemory[], room: number): StoredMemory[] {
  let left = room;
  return memories
    .toSorted((a, b) => a.data.length - b.data.length)
    .map((stored, i) => {
      const share = left / (memories.length - i);
      const memory = stored.data.length > share && decodeMemory(stored.data);
      const data = memory ? encodeMemory(memory, share) : stored.data;
      left -= data.length;
      return { ...stored, data };
    });
}

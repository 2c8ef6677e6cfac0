import { shortSha } from '../../system/index.js';
import { MAX_COMMENT_LENGTH, formatComment, replaceHeader } from '../comments/comment-format.js';
import { type PostingContext, hasOneComment, stateOf } from '../destination.js';
import { LENS_ROOM, VERDICT_ROOM, fitMemories, storedMemories } from './stored-memories.js';

/** Saves the new blockers of a run that will not post its result. What the comments show stays as it is. */
export async function rescueBlockers(thread: PostingContext, pushed: boolean): Promise<void> {
  const { github, comments, target } = thread;
  for (const lens of thread.memory.withNews) {
    // Read afresh for each write: a newer run may be editing the same comments.
    const existing = await comments.list(github);
    const rescued = thread.memory.rescued(lens, storedMemories(existing).get(lens), pushed);
    if (!rescued) continue;
    const place = hasOneComment(thread) ? null : lens;
    const holder = existing.find((comment) => comment.lens === place);
    const state = holder?.state ?? stateOf(thread, []);
    const note = `The review of ${shortSha(target.headSha)} was not posted. Its blockers are kept for the next one.`;
    const body = holder?.body ?? formatComment({ lens: place, state }, () => note);

    const all = [...state.memory.filter((stored) => stored.lens !== lens), rescued];
    const bare = replaceHeader(body, {
      lens: place,
      state: { ...state, memory: all.map((stored) => ({ ...stored, data: '' })) },
    });
    const room = Math.min(place === null ? VERDICT_ROOM : LENS_ROOM, MAX_COMMENT_LENGTH - bare.length);
    const header = { lens: place, state: { ...state, memory: fitMemories(all, room) } };
    await comments.put(github, existing, place, replaceHeader(body, header));
  }
}

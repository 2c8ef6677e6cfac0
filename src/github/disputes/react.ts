import type { GitHub } from '../connect.js';
import { COMMENT_PERMISSION } from '../own-comments.js';

const REACTIONS = { accepted: '+1', refused: '-1', unclear: 'confused' } as const;

export type Reaction = keyof typeof REACTIONS;

/** GitHub keeps one reaction of a kind from each account, so a repeat does no harm. */
export async function react(github: GitHub, commentId: number, reaction: Reaction): Promise<void> {
  await github.call({ to: 'react to the command', needs: COMMENT_PERMISSION }, (api) =>
    api.rest.reactions.createForIssueComment({ ...github.at, comment_id: commentId, content: REACTIONS[reaction] }),
  );
}

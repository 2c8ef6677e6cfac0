// What is posted on a pull request, and in what order.
export { changeKey } from './comments/comment-format.js';
export { type OwnComment, OwnComments } from './comments/own-comments.js';
export { unfinishedReport } from './comments/unfinished-report.js';
export type { Destination } from './destination.js';
export { type DismissedFinding, readDismissedFindings } from './disputes/dismissed-findings.js';
export { type Message, accessChecker, findingsOf, listMessages } from './disputes/messages.js';
export { type Command, parseCommands } from './disputes/parse-commands.js';
export { conversationOf } from './disputes/pull-conversation.js';
export { readDismissals } from './disputes/read-dismissals.js';
export { type CommandComment, guestKey, postReply, repliesIn, writerKey } from './disputes/replies.js';
export { gateContext } from './gate-status.js';
export { type InlineEntry, parseInline } from './inline/inline-format.js';
export { catchUp } from './memory/catch-up.js';
export { PullMemory } from './memory/pull-memory.js';
export { readMaskedMemory } from './memory/read-memory.js';
export { storedMemories } from './memory/stored-memories.js';
export { NotPosted, postReview } from './post-review.js';
export { Publisher } from './publisher.js';

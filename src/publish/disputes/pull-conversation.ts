import { type GitHub, type ReviewComment, listReviews, readPullDetails } from '../../github/index.js';
import type { Conversation, Remark } from '../../review/index.js';
import { parseInline } from '../inline/inline-format.js';
import { accessChecker, listMessages, oldestFirst } from './messages.js';
import { hasOurMarker, withoutCommands } from './parse-commands.js';
import { readDismissals } from './read-dismissals.js';

/** Each costs a request. They are those who spoke last. */
const MOST_PEOPLE_CHECKED = 30;
/** The text of our own reviews, which has no marker. */
const OUR_REVIEW = /^review-swarm has [\d,]+ new comments? on [\da-f]+\.$/;

/** What is said on a pull request, for a review to read when it needs to. */
export function conversationOf(github: GitHub, pr: number): Conversation {
  return {
    pr,
    remarks: () => readRemarks(github, pr),
    dismissals: (onWarning) => readDismissals(github, pr, { onWarning }),
  };
}

async function readRemarks(github: GitHub, pr: number): Promise<Remark[]> {
  const messages = await listMessages(github, pr);
  const reviews = (await listReviews(github, pr)).filter(({ body }) => !OUR_REVIEW.test(body));
  const said = oldestFirst([...messages, ...reviews.map((review) => ({ ...review, thread: null }))]).flatMap(
    ({ author, body, thread }) => {
      const text = hasOurMarker(body) ? '' : withoutCommands(body);
      return author && !author.isBot && text !== '' ? { by: author.login, text, place: placeOf(thread) } : [];
    },
  );
  if (said.length === 0) return [];

  const { author } = await readPullDetails(github, pr);
  const hasAccess = accessChecker(github);
  const access = new Map<string, boolean | null>();
  for (const login of [...new Set(said.map(({ by }) => by).reverse())].slice(0, MOST_PEOPLE_CHECKED)) {
    access.set(login, await hasAccess(login));
  }
  return said.map((remark) => ({ ...remark, isAuthor: remark.by === author, canWrite: access.get(remark.by) ?? null }));
}

function placeOf(thread: ReviewComment | null): Remark['place'] {
  if (!thread) return null;
  // These only tell a model what a reply is about, so they need no check of who started the thread.
  const ids = parseInline(thread.body)?.entries.map(({ id }) => id) ?? [];
  const findings = ids.filter((id) => /^[\da-f]{8}$/.test(id)).slice(0, 4);
  return { path: thread.path, line: thread.place?.line ?? null, findings };
}

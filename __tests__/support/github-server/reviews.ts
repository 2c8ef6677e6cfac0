// Files, reviews, inline comments and their threads, judged by the real diff of the test repository.
//
//   github.reviews  github.reviewComments     // a comment that starts a thread also has `resolvedBy`: a login or null
//   pull.tooLarge = ['big.ts']                // listed with no patch, and takes no comment
//   pull.refusesPaths = ['odd.ts']            // has a patch, and still takes no comment
//
// Resolving a thread takes a token with `contents: 'write'`.
import { z } from 'zod';

const ok = (body, status = 200) => ({ status, body });
const refuse = (status, message, errors?) => ({ status, body: { message, errors } });
const unprocessable = (error) => refuse(422, 'Unprocessable Entity', [error]);
const NOT_FOUND = refuse(404, 'Not Found');
const NOT_ACCESSIBLE = 'Resource not accessible by integration';

const text = z.string().min(1).max(65_536);
const sideName = z.enum(['LEFT', 'RIGHT']);
const commentSchema = z.strictObject({
  path: z.string(),
  body: text,
  line: z.int().positive(),
  side: sideName.default('RIGHT'),
  start_line: z.int().positive().optional(),
  start_side: sideName.optional(),
});
const reviewSchema = z.strictObject({
  commit_id: z.string(),
  event: z.enum(['COMMENT', 'APPROVE', 'REQUEST_CHANGES']),
  body: text,
  comments: z.array(commentSchema).default([]),
});

function filesOf(github, number, head) {
  const { base, tooLarge = [] } = github.issues.get(number);
  const diff = (...flags) => github.repo.git('diff', '--find-renames', ...flags, `${base}...${head}`);
  const sections = diff()
    .split(/^diff --git .*\n/m)
    .slice(1);
  const names = diff('--name-only', '-z').split('\0').filter(Boolean);
  return names.map((filename, i) => ({
    filename,
    patch: tooLarge.includes(filename) ? undefined : /^@@[^]*/m.exec(sections[i])?.[0].replace(/\n$/, ''),
  }));
}

/** For each hunk, the line numbers that take a comment on each side. */
function hunksOf(patch = '') {
  return patch.split(/^(?=@@ )/m).map((hunk) => {
    const [header, ...rows] = hunk.split('\n');
    let [left, right] = [/-(\d+)/, /\+(\d+)/].map((pattern) => Number(pattern.exec(header)?.[1]));
    const lines = { LEFT: [], RIGHT: [] };
    for (const [sign] of rows) {
      if (sign === '-') lines.LEFT.push(left);
      if (sign === '+' || sign === ' ') lines.RIGHT.push(right++);
      if (sign === '-' || sign === ' ') left++;
    }
    return lines;
  });
}

function faultOf({ path, line, side, start_line: start, start_side: startSide }: any, files, refused = []) {
  const file = files.find(({ filename }) => filename === path);
  if (!file || refused.includes(path)) return 'Path could not be resolved';
  const hunk = hunksOf(file.patch).find((each) => each[side].includes(line));
  if (!hunk) return 'Line could not be resolved';
  if (start === undefined) return null;
  if (start >= line) return 'Start line must precede the end line';
  return hunk[startSide]?.includes(start) ? null : 'Start line must be part of the same hunk as the line';
}

function createReview(github, number, { account, body: { comments, commit_id, event, body } }) {
  if (!github.hasCommit(commit_id)) return unprocessable('The commitOID is not part of the pull request');
  if (github.reviews.some(({ state, user }) => state === 'PENDING' && user.login === account.login)) {
    return unprocessable('User can only have one pending review per pull request');
  }
  const files = filesOf(github, number, commit_id);
  const fault = comments.map((each) => faultOf(each, files, github.issues.get(number).refusesPaths)).find(Boolean);
  if (fault) return unprocessable(fault);
  const review = Object.assign(github.addReview(number, account.login, body), { commit_id, event });
  const shared = { original_commit_id: commit_id, resolvedBy: null };
  for (const each of comments) {
    github.addReviewComment(number, account.login, each.body, {
      ...each,
      ...shared,
      pull_request_review_id: review.id,
    });
  }
  return ok(review);
}

/** GitHub moves a comment with its lines, and takes its line away when they change. */
function asOf(github, head, comment) {
  const { original_commit_id: from, path, side, line, start_line: start = line } = comment;
  if (!from || from === head || side === 'LEFT') return comment;
  const diff = github.repo.git('--literal-pathspecs', 'diff', '--unified=0', from, head, '--', path);
  let shift = 0;
  for (const [, at, removed = 1, added = 1] of diff.matchAll(/^@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@/gm)) {
    const last = +at + Math.max(+removed - 1, 0);
    if (last < start) shift += +added - +removed;
    else if (+removed > 0 ? +at <= line : +at < line) return { ...comment, line: null, start_line: null };
  }
  return { ...comment, line: line + shift, start_line: start === line ? null : start + shift };
}

function listComments(github, number, request, page) {
  const all = github.reviewComments.filter((comment) => comment.number === number);
  const head = all.length > 0 && github.headOf(number);
  const answer = page(all, request);
  return { ...answer, body: answer.body.map((comment) => asOf(github, head, comment)) };
}

function listFiles(github, number, request, page) {
  return page(filesOf(github, number, github.headOf(number)), request);
}

function editComment(github, id, { body }) {
  const comment = github.reviewComments.find((candidate) => candidate.id === id);
  return comment ? ok(github.editComment(comment, body.body)) : NOT_FOUND;
}

function deleteComment(github, id) {
  const index = github.reviewComments.findIndex((candidate) => candidate.id === id);
  if (index < 0) return NOT_FOUND;
  github.reviewComments.splice(index, 1);
  return { status: 204 };
}

function answerThreads(github, { account, body: { query, variables } }) {
  const failure = (type, message) => ok({ data: null, errors: [{ type, message }] });
  const threads = github.reviewComments.filter((comment) => !comment.in_reply_to_id);
  const [mutation, un] = /\b(un)?resolveReviewThread/.exec(query) ?? [];
  if (mutation) {
    if (account.permissions.contents !== 'write') return failure('FORBIDDEN', NOT_ACCESSIBLE);
    const thread = threads.find(({ id }) => `PRRT_${id}` === variables.id);
    if (!thread) return failure('NOT_FOUND', 'Could not resolve to a node');
    thread.resolvedBy = un ? null : (thread.resolvedBy ?? account.login);
    return ok({ data: { [mutation]: { thread: { id: variables.id } } } });
  }
  const size = Number(/reviewThreads\(first: (\d+)/.exec(query)?.[1]);
  if (!(size <= 100)) return failure('EXCESSIVE_PAGINATION', 'A connection takes a `first` of at most 100');
  const all = threads.filter(({ number }) => number === variables.pr);
  const from = Number(variables.after ?? 0);
  const nodes = all.slice(from, from + size).map(({ id, resolvedBy }) => ({
    id: `PRRT_${id}`,
    isResolved: Boolean(resolvedBy),
    resolvedBy: resolvedBy ? { login: resolvedBy } : null,
    comments: { nodes: [{ fullDatabaseId: String(id) }] },
  }));
  const pageInfo = { hasNextPage: from + size < all.length, endCursor: String(from + size) };
  return ok({ data: { repository: { pullRequest: { reviewThreads: { nodes, pageInfo } } } } });
}

/** Method, path under `pulls/`, handler, and the schema of the body. */
const ROUTES: any[] = [
  ['GET', /^(\d+)\/files$/, listFiles],
  ['GET', /^(\d+)\/comments$/, listComments],
  ['POST', /^(\d+)\/reviews$/, createReview, reviewSchema],
  ['PATCH', /^comments\/(\d+)$/, editComment, z.strictObject({ body: text })],
  ['DELETE', /^comments\/(\d+)$/, deleteComment],
];

const isAboutThreads = ({ path, body }) => path === '/graphql' && /reviewThread/i.test(body.query);

function routeOf(github, { method, path }) {
  const rest = path.toLowerCase().split(`/repos/${github.name}/pulls/`)[1] ?? '';
  const route = ROUTES.find(([verb, pattern]) => verb === method && pattern.test(rest));
  return route && { id: Number(route[1].exec(rest)[1]), ofPull: /^\d/.test(rest), handler: route[2], schema: route[3] };
}

export const reviewRoutes = {
  has: (github, request) => isAboutThreads(request) || Boolean(routeOf(github, request)),

  answer(github, request, page) {
    const { account, method } = request;
    if (!account && method !== 'GET') return refuse(401, 'Requires authentication');
    if (isAboutThreads(request)) return answerThreads(github, request);
    const { id, ofPull, handler, schema } = routeOf(github, request);
    if ((ofPull && !github.issues.get(id)?.isPull) || (github.isPrivate && !account)) return NOT_FOUND;
    const granted = account?.permissions['pull-requests'];
    if (method === 'GET' ? github.isPrivate && !granted : granted !== 'write') return refuse(403, NOT_ACCESSIBLE);
    const parsed = schema?.safeParse(request.body);
    if (parsed?.error) return refuse(422, `Validation Failed: ${z.prettifyError(parsed.error)}`);
    return handler(github, id, { ...request, body: parsed?.data }, page);
  },
};

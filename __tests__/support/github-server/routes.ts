import { z } from 'zod';
import { appRoutes } from './apps.js';
import { commandRoutes, lastEdit } from './commands.js';
import { driveRoutes } from './drive-routes.js';
import { outsideRoutes } from './outside-routes.js';
import { reviewRoutes } from './reviews.js';
import { userNamed } from './state.js';

const ok = (body, status = 200) => ({ status, body });
const refuse = (status, message) => ({ status, body: { message, documentation_url: 'https://docs.github.com/rest' } });
const NOT_FOUND = refuse(404, 'Not Found');
const NOT_ACCESSIBLE = refuse(403, 'Resource not accessible by integration');

const commentBody = z.strictObject({ body: z.string().min(1).max(65_536) });
const statusBody = z.strictObject({
  state: z.enum(['error', 'failure', 'pending', 'success']),
  context: z.string().default('default'),
  target_url: z.url({ protocol: /^https?$/ }).nullish(),
  description: z
    .string()
    .max(140)
    .refine((text) => !/[\u{10000}-\u{10FFFF}]/u.test(text), "description doesn't accept 4-byte Unicode")
    .nullish(),
});

function page(items, { url }) {
  const size = Math.min(Number(url.searchParams.get('per_page') ?? 30), 100);
  const number = Number(url.searchParams.get('page') ?? 1);
  const next = new URL(url);
  next.searchParams.set('page', String(number + 1));
  const headers = number * size < items.length ? { link: `<${next.href}>; rel="next"` } : {};
  return { ...ok(items.slice((number - 1) * size, number * size)), headers };
}

const listOf = (name) => (github, id, request) =>
  github.issues.has(+id)
    ? page(
        github[name].filter(({ number }) => number === +id),
        request,
      )
    : NOT_FOUND;

function getPull(github, id) {
  return github.issues.get(+id)?.isPull ? ok(github.pullJson(+id)) : NOT_FOUND;
}

function getIssue(github, id) {
  if (!github.issues.has(+id)) return NOT_FOUND;
  const { number, title, body, state, author, isPull, labels = [] } = github.issues.get(+id);
  const html_url = `${github.url}/${github.name}/issues/${number}`;
  const more = { html_url, created_at: '2024-01-01T00:00:00Z', labels: labels.map((name) => ({ name })) };
  return ok({ number, title, body, state, user: userNamed(author), ...more, ...(isPull && { pull_request: {} }) });
}

function createComment(github, id, { account, body }) {
  return github.issues.has(+id) ? ok(github.addComment(+id, account.login, body.body), 201) : NOT_FOUND;
}

// As on GitHub, write access is enough to edit or delete anyone's comment.
function editComment(github, id, { body }) {
  const comment = github.comments.find((candidate) => candidate.id === +id);
  return comment ? ok(github.editComment(comment, body.body)) : NOT_FOUND;
}

function deleteComment(github, id) {
  const index = github.comments.findIndex((candidate) => candidate.id === +id);
  if (index < 0) return NOT_FOUND;
  github.comments.splice(index, 1);
  return { status: 204 };
}

function createStatus(github, sha, { account, body }) {
  if (!github.hasCommit(sha)) return refuse(422, `No commit found for SHA: ${sha}`);
  return ok(github.record(github.statuses, { sha, creator: userNamed(account.login), ...body }), 201);
}

function listStatuses(github, sha, request) {
  return page(github.statuses.filter((status) => status.sha === sha).reverse(), request);
}

function latestStatuses(github, sha) {
  const own = github.statuses.filter((status) => status.sha === sha);
  return ok({ statuses: [...new Map(own.map((status) => [status.context, status])).values()] });
}

function listChecks(github, sha) {
  const runs = github.checks
    .map(({ annotations = [], output, ...run }, id) => ({
      status: 'completed',
      ...run,
      id,
      output: { ...output, annotations_count: annotations.length },
    }))
    .filter((run) => run.head_sha === sha);
  return ok({ total_count: runs.length, check_runs: runs });
}

function getFile(github, path, { url }) {
  const id = github.repo.git('ls-tree', url.searchParams.get('ref'), decodeURIComponent(path)).split(/\s/)[2];
  return id
    ? ok({ encoding: 'base64', content: Buffer.from(github.repo.git('cat-file', 'blob', id)).toString('base64') })
    : NOT_FOUND;
}

/** Method, path under the repository, permission, handler, and the schema of the body. */
const ROUTES: any[] = [
  ['GET', /^pulls\/(\d+)$/, 'pull-requests', getPull],
  ['GET', /^pulls\/(\d+)\/reviews$/, 'pull-requests', listOf('reviews')],
  ['GET', /^pulls\/(\d+)\/comments$/, 'pull-requests', listOf('reviewComments')],
  ['GET', /^issues\/(\d+)$/, 'pull-requests', getIssue],
  ['GET', /^issues\/(\d+)\/comments$/, 'pull-requests', listOf('comments')],
  ['POST', /^issues\/(\d+)\/comments$/, 'pull-requests', createComment, commentBody],
  ['PATCH', /^issues\/comments\/(\d+)$/, 'pull-requests', editComment, commentBody],
  ['DELETE', /^issues\/comments\/(\d+)$/, 'pull-requests', deleteComment],
  ['GET', /^commits\/(\w+)\/statuses$/, 'statuses', listStatuses],
  ['POST', /^statuses\/(\w+)$/, 'statuses', createStatus, statusBody],
  ['GET', /^contents\/(.+)$/, 'pull-requests', getFile],
  ['GET', /^commits\/(\w+)\/status$/, 'statuses', latestStatuses],
  ['GET', /^commits\/(\w+)\/check-runs$/, 'checks', listChecks],
  ['GET', /^check-runs\/(\d+)\/annotations$/, 'checks', (github, id) => ok(github.checks[+id].annotations)],
  ...commandRoutes,
];

export function answer(github, request) {
  if (appRoutes.has(github, request)) return appRoutes.answer(github, request);
  const account = github.accountOf(request.token);
  if (request.token && !account) return refuse(401, 'Bad credentials');
  if (account && request.body?.query?.includes('lastEditedAt')) return lastEdit(github, request.body);
  if (reviewRoutes.has(github, request)) return reviewRoutes.answer(github, { ...request, account }, page);
  if (driveRoutes.has(github, request)) return driveRoutes.answer(github, { ...request, account }, page);
  if (outsideRoutes.has(github, request)) return outsideRoutes.answer(github, { ...request, account }, page);
  if (request.path === '/user' || request.path === '/graphql') return identify(account, request);
  const prefix = `/repos/${github.name}/`;
  if (!request.path.toLowerCase().startsWith(prefix) || (github.isPrivate && !account)) return NOT_FOUND;

  for (const [method, pattern, permission, handler, schema] of ROUTES) {
    const match = method === request.method && pattern.exec(request.path.slice(prefix.length));
    if (!match) continue;
    const granted = account?.permissions[permission];
    if (method === 'GET' && github.isPrivate && !granted) return NOT_ACCESSIBLE;
    if (method !== 'GET' && !account) return refuse(401, 'Requires authentication');
    if (method !== 'GET' && granted !== 'write') return isApp(account) ? NOT_ACCESSIBLE : NOT_FOUND;
    const parsed = schema?.safeParse(request.body);
    if (parsed?.error) return refuse(422, `Validation Failed: ${z.prettifyError(parsed.error)}`);
    return handler(github, match[1], { ...request, account, body: parsed?.data });
  }
  return NOT_FOUND;
}

const isApp = (account) => account.login.endsWith('[bot]');

function identify(account, { path, body }) {
  if (!account) return refuse(401, 'Requires authentication');
  if (path === '/user') return isApp(account) ? NOT_ACCESSIBLE : ok(userNamed(account.login));
  const known = /^(query)?\{viewer\{login\}\}$/.test(body.query.replace(/\s/g, ''));
  return ok(known ? { data: { viewer: { login: account.login } } } : { errors: [{ message: 'Unknown query' }] });
}

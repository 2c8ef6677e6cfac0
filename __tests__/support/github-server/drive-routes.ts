// What a drive run asks of GitHub: the repository, new pull requests, and issues. All are kept in `github.issues`.
//
//   github.noDrafts = true          // a plan without draft pull requests
//   github.noActionsPulls = true    // "Allow GitHub Actions to create and approve pull requests" is off
//
// An account with no `issues` permission of its own has the one that it has for `pull-requests`.
import { z } from 'zod';
import { userNamed } from './state.js';

const ok = (body, status = 200) => ({ status, body });
const refuse = (status, message) => ({ status, body: { message } });
const invalid = (error) => ({
  status: 422,
  body: { message: 'Validation Failed', errors: [{ resource: 'PullRequest', code: 'custom', ...error }] },
});

const title = z.string().trim().min(1).max(256);
const body = z.string().max(65_536).nullish();
const newPull = z.strictObject({ title, body, head: z.string(), base: z.string(), draft: z.boolean().default(false) });
const newIssue = z.strictObject({ title, body, labels: z.array(z.string()).default([]) });
const issueEdit = z.strictObject({
  title: title.optional(),
  body,
  state: z.enum(['open', 'closed']).optional(),
  state_reason: z.enum(['completed', 'not_planned', 'duplicate', 'reopened']).nullish(),
});

const nextNumber = (github) => Math.max(0, ...github.issues.keys()) + 1;
const tipOf = (github, branch) =>
  github.repo
    .git('for-each-ref', '--format=%(refname) %(objectname)', 'refs/heads')
    .split('\n')
    .map((line) => line.split(' '))
    .find(([ref]) => ref === `refs/heads/${branch}`)?.[1];

function pullJson(github, { number, head, mergedAt = null }) {
  const json = github.pullJson(number);
  const html_url = `${github.url}/${github.name}/pull/${number}`;
  return { ...json, html_url, merged_at: mergedAt, head: { ...json.head, ref: head ?? json.head.ref } };
}

function issueJson(github, { number, title, body, state, author, isPull, labels = [] }) {
  const html_url = `${github.url}/${github.name}/${isPull ? 'pull' : 'issues'}/${number}`;
  const more = { html_url, labels: labels.map((name) => ({ name })), ...(isPull && { pull_request: {} }) };
  return { number, title, body, state, user: userNamed(author), ...more };
}

/** Newest first. */
function inState(github, query) {
  const wanted = query.get('state') ?? 'open';
  return [...github.issues.values()].filter(({ state }) => wanted === 'all' || state === wanted).reverse();
}

function listPulls(github, request, page) {
  const query = request.url.searchParams;
  // GitHub ignores a `head` that names no owner.
  const head = query.get('head')?.includes(':') ? query.get('head') : null;
  const pulls = inState(github, query)
    .filter(({ isPull, base }) => isPull && base === (query.get('base') ?? base))
    .map((pull) => pullJson(github, pull))
    .filter((pull) => head === null || head === `${pull.head.repo.full_name.split('/')[0]}:${pull.head.ref}`);
  return page(pulls, request);
}

function createPull(github, { account, body: fields }) {
  if (github.noActionsPulls && account.login === 'github-actions[bot]')
    return refuse(403, 'GitHub Actions is not permitted to create or approve pull requests.');
  const [owner] = github.name.split('/');
  const head = fields.head.replace(`${owner}:`, '');
  const [headSha, baseSha] = [tipOf(github, head), tipOf(github, fields.base)];
  if (!headSha || !baseSha) return invalid({ field: baseSha ? 'head' : 'base', code: 'invalid' });
  if (github.repo.git('rev-list', `${baseSha}..${headSha}`) === '')
    return invalid({ message: `No commits between ${fields.base} and ${head}` });
  if ([...github.issues.values()].some((it) => it.state === 'open' && it.head === head && it.base === fields.base))
    return invalid({ message: `A pull request already exists for ${owner}:${head}.` });
  if (fields.draft && github.noDrafts)
    return invalid({ message: 'Draft pull requests are not supported in this repository.' });
  const number = nextNumber(github);
  github.repo.git('update-ref', `refs/pull/${number}/head`, headSha);
  const pull = github.addPull(number, { ...fields, head, baseSha, fork: false, author: account.login });
  return ok(pullJson(github, pull), 201);
}

/** As on GitHub, pull requests are among them. */
function listIssues(github, request, page) {
  const query = request.url.searchParams;
  const issues = inState(github, query)
    .filter(({ author }) => author === (query.get('creator') ?? author))
    .filter(({ labels = [] }) => (query.get('labels')?.split(',') ?? []).every((name) => labels.includes(name)))
    .map((issue) => issueJson(github, issue));
  return page(issues, request);
}

function createIssue(github, { account, body: fields }) {
  return ok(issueJson(github, github.addIssue(nextNumber(github), { ...fields, author: account.login })), 201);
}

function editIssue(github, { path, body: fields }) {
  const issue = github.issues.get(Number(path.split('/').at(-1)));
  return issue ? ok(issueJson(github, Object.assign(issue, fields))) : refuse(404, 'Not Found');
}

/** Method, path under the repository, permission, handler, and the schema of the body. */
const ROUTES: any[] = [
  ['GET', /^$/, 'metadata', (github) => ok(github.repoJson())],
  ['GET', /^\/pulls$/, 'pull-requests', listPulls],
  ['POST', /^\/pulls$/, 'pull-requests', createPull, newPull],
  ['GET', /^\/issues$/, 'issues', listIssues],
  ['POST', /^\/issues$/, 'issues', createIssue, newIssue],
  ['PATCH', /^\/issues\/\d+$/, 'issues', editIssue, issueEdit],
];

function routeOf(github, { method, path }) {
  const prefix = `/repos/${github.name}`;
  if (!path.toLowerCase().startsWith(prefix)) return undefined;
  return ROUTES.find(([verb, pattern]) => verb === method && pattern.test(path.slice(prefix.length)));
}

export const driveRoutes = {
  has: (github, request) => routeOf(github, request) !== undefined,

  answer(github, request, page) {
    const [method, , permission, handler, schema] = routeOf(github, request);
    const { account } = request;
    if (github.isPrivate && !account) return refuse(404, 'Not Found');
    if (method !== 'GET' && !account) return refuse(401, 'Requires authentication');
    const granted = account?.permissions[permission] ?? account?.permissions['pull-requests'];
    if (method === 'GET' ? github.isPrivate && !['read', 'write'].includes(granted) : granted !== 'write')
      return refuse(403, 'Resource not accessible by integration');
    const parsed = schema?.safeParse(request.body);
    if (parsed?.error) return refuse(422, `Validation Failed: ${z.prettifyError(parsed.error)}`);
    return handler(github, { ...request, body: parsed?.data }, page);
  },
};

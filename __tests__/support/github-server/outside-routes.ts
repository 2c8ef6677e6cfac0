// What the outside actions ask of GitHub: labels, workflow runs with their jobs and logs, and a branch's required checks.
//
//   github.workflows = { 'ci.yml': { inputs: ['suite'] } }     // those that can be dispatched
//   const run = addRun(github, sha, { conclusion: 'failure', jobs: [{ name: 'test', conclusion: 'failure', log }] });
//   github.onDispatch = (run) => {}                            // a dispatched run is queued until a test changes it
//   github.required = { protection: ['test'], ruleset: [] }
//   github.noRunDetails = true                                 // an older server, whose dispatch answers 204
import { z } from 'zod';
import { userNamed } from './state.js';

const ok = (body, status = 200) => ({ status, body });
const refuse = (status, message) => ({ status, body: { message } });
const NOT_FOUND = refuse(404, 'Not Found');

/** By default a push's run of ci.yml that succeeded. With no `jobs` it has one, `test`, that ends as the run does. */
export function addRun(github, sha, { workflow = 'ci.yml', ...fields }: any = {}) {
  const run = github.record(github.runs, {
    name: workflow.replace(/\.ya?ml$/, ''),
    path: `.github/workflows/${workflow}`,
    head_sha: sha,
    head_branch: 'main',
    head_repository: { full_name: github.name },
    event: 'push',
    actor: userNamed('alice'),
    status: 'completed',
    conclusion: (fields.status ?? 'completed') === 'completed' ? 'success' : null,
    ...fields,
  });
  run.updated_at ??= run.created_at;
  return Object.assign(run, { html_url: `${github.url}/${github.name}/actions/runs/${run.id}` });
}

function jobsOf({ id, status, conclusion, jobs = [{ name: 'test', status, conclusion }] }: any) {
  return jobs.map((job, i) => ({ id: id * 1000 + i, status: 'completed', conclusion: 'success', ...job }));
}

function counted(name, items, request, page) {
  const { body, ...rest } = page(items, request);
  return { ...rest, body: { total_count: items.length, [name]: body } };
}

/** Newest first. */
function listRuns(github, [workflow], request, page) {
  if (workflow && !github.workflows[workflow]) return NOT_FOUND;
  const query = request.url.searchParams;
  const wanted = { head_sha: query.get('head_sha'), event: query.get('event'), head_branch: query.get('branch') };
  const runs = github.runs
    .filter((run) => !workflow || run.path.endsWith(`/${workflow}`))
    .filter((run) => Object.entries(wanted).every(([key, value]) => value === null || run[key] === value));
  return counted('workflow_runs', runs.toReversed(), request, page);
}

function withRun(handle) {
  return (github, [id], request, page) => {
    const run = github.runs.find((candidate) => candidate.id === +id);
    return run ? handle(run, request, page) : NOT_FOUND;
  };
}

const dispatchBody = z.strictObject({
  ref: z.string(),
  inputs: z.record(z.string(), z.string()).default({}),
  return_run_details: z.boolean().optional(),
});

function dispatch(github, [workflow], { account, body }) {
  if (!github.workflows[workflow]) return NOT_FOUND;
  if (github.noRunDetails && 'return_run_details' in body)
    return refuse(422, 'Invalid request.\n\n"return_run_details" is not a permitted key.');
  const branch = body.ref.replace('refs/heads/', '');
  const sha = github.repo.git('for-each-ref', '--format=%(objectname)', `refs/heads/${branch}`);
  if (!sha) return refuse(422, `No ref found for: ${body.ref}`);
  const unknown = Object.keys(body.inputs).filter((name) => !github.workflows[workflow].inputs?.includes(name));
  if (unknown.length > 0) return refuse(422, `Unexpected inputs provided: ${JSON.stringify(unknown)}`);
  const started = {
    event: 'workflow_dispatch',
    status: 'queued',
    actor: userNamed(account.login),
    inputs: body.inputs,
  };
  const run = addRun(github, sha, { workflow, head_branch: branch, ...started });
  github.onDispatch?.(run);
  return body.return_run_details ? ok({ workflow_run_id: run.id, html_url: run.html_url }) : { status: 204 };
}

const logOf = (github, id) => github.runs.flatMap(jobsOf).find((job) => job.id === +id)?.log;

/** As on GitHub, the log itself is at another address. */
function findLog(github, [id]) {
  return logOf(github, id) === undefined
    ? NOT_FOUND
    : { status: 302, headers: { location: `${github.url}/logs/${id}` } };
}

function getBranch(github, [name]) {
  if (!github.repo.git('for-each-ref', `refs/heads/${name}`)) return refuse(404, 'Branch not found');
  return ok({ name, protection: { required_status_checks: { contexts: github.required.protection ?? [] } } });
}

function listRules({ required: { ruleset = [] } }) {
  const parameters = { required_status_checks: ruleset.map((context) => ({ context })) };
  return ok([{ type: 'deletion' }, { type: 'required_status_checks', parameters }]);
}

const same = (a, b) => a.toLowerCase() === b.toLowerCase();

function addLabels(github, [number], { body }) {
  const issue = github.issues.get(+number);
  if (!issue) return NOT_FOUND;
  issue.labels ??= [];
  issue.labels.push(...body.labels.filter((name) => !issue.labels.some((label) => same(label, name))));
  return ok(issue.labels.map((name) => ({ name })));
}

function removeLabel(github, [number, name]) {
  const issue = github.issues.get(+number);
  if (!issue?.labels?.some((label) => same(label, name))) return refuse(404, 'Label does not exist');
  issue.labels = issue.labels.filter((label) => !same(label, name));
  return ok(issue.labels.map((label) => ({ name: label })));
}

/** Method, path under the repository, permission, handler, and the schema of the body. */
const ROUTES: any[] = [
  [
    'POST',
    /^issues\/(\d+)\/labels$/,
    'issues',
    addLabels,
    z.strictObject({ labels: z.array(z.string().max(50)).min(1) }),
  ],
  ['DELETE', /^issues\/(\d+)\/labels\/([^/]+)$/, 'issues', removeLabel],
  ['GET', /^actions\/runs$/, 'actions', listRuns],
  ['GET', /^actions\/workflows\/([^/]+)\/runs$/, 'actions', listRuns],
  ['POST', /^actions\/workflows\/([^/]+)\/dispatches$/, 'actions', dispatch, dispatchBody],
  ['GET', /^actions\/runs\/(\d+)$/, 'actions', withRun((run) => ok(run))],
  [
    'GET',
    /^actions\/runs\/(\d+)\/jobs$/,
    'actions',
    withRun((run, request, page) => counted('jobs', jobsOf(run), request, page)),
  ],
  ['GET', /^actions\/jobs\/(\d+)\/logs$/, 'actions', findLog],
  ['GET', /^branches\/([^/]+)$/, 'pull-requests', getBranch],
  ['GET', /^rules\/branches\/([^/]+)$/, 'pull-requests', listRules],
];

const pathIn = (github, { path }) => path.replace(`/repos/${github.name}/`, '');
const routeOf = (github, request) =>
  ROUTES.find(([method, pattern]) => method === request.method && pattern.test(pathIn(github, request)));

export const outsideRoutes = {
  has: (github, request) => request.path.startsWith('/logs/') || routeOf(github, request) !== undefined,

  answer(github, request, page) {
    if (request.path.startsWith('/logs/'))
      return { status: 200, text: logOf(github, request.path.slice(6)), headers: { 'content-type': 'text/plain' } };
    const [method, pattern, permission, handler, schema] = routeOf(github, request);
    const { account } = request;
    if (!account) return refuse(401, 'Requires authentication');
    const { 'pull-requests': pulls, ...own } = account.permissions;
    const granted = { issues: pulls, 'pull-requests': pulls, ...own }[permission];
    if (method === 'GET' ? github.isPrivate && !['read', 'write'].includes(granted) : granted !== 'write')
      return refuse(403, 'Resource not accessible by integration');
    const parsed = schema?.safeParse(request.body);
    if (parsed?.error) return refuse(422, `Validation Failed: ${z.prettifyError(parsed.error)}`);
    const parts = pattern.exec(pathIn(github, request)).slice(1).map(decodeURIComponent);
    return handler(github, parts, { ...request, body: parsed?.data }, page);
  },
};

import { whoAmI } from './account.js';
import type { GitHub } from './connect.js';
import { unlessGone } from './errors.js';

/** Text that opens with a marker, by which it is found again after a lost reply. */
export interface Marked {
  marker: string;
  text: string;
}

interface Written {
  body?: string | null;
  user: { login: string; type: string } | null;
}

const needs = 'issues: write';
const bodyOf = ({ marker, text }: Marked): string => `${marker}\n${text}`;

/** Anyone can copy a marker. A run moves between a person's token and a workflow's, so a bot's counts too. */
function isOurs({ body, user }: Written, marker: string, me: string): boolean {
  return Boolean(body?.startsWith(marker)) && (user?.login === me || user?.type === 'Bot');
}

/** The number of the open issue that has this marker. */
export async function findIssue(github: GitHub, marker: string): Promise<number | null> {
  const me = await whoAmI(github);
  const issues = await github.call({ to: 'list the issues', needs }, (api) =>
    api.paginate(api.rest.issues.listForRepo, { ...github.at, state: 'open', per_page: 100 }),
  );
  return issues.findLast((issue) => !issue.pull_request && isOurs(issue, marker, me))?.number ?? null;
}

/** The caller has looked for it already. */
export function openIssue(github: GitHub, title: string, marked: Marked): Promise<number> {
  return github.call({ to: 'open an issue', needs }, async (api, attempt) => {
    const earlier = attempt > 1 ? await findIssue(github, marked.marker) : null;
    return earlier ?? (await api.rest.issues.create({ ...github.at, title, body: bodyOf(marked) })).data.number;
  });
}

/** Resolves to the comment's address. */
export async function commentOnce(github: GitHub, number: number, marked: Marked): Promise<string> {
  const me = await whoAmI(github);
  const issue = { ...github.at, issue_number: number };
  return github.call({ to: `comment on issue #${number}`, needs }, async (api) => {
    const comments = await api.paginate(api.rest.issues.listComments, { ...issue, per_page: 100 });
    const earlier = comments.find((comment) => isOurs(comment, marked.marker, me));
    return (earlier ?? (await api.rest.issues.createComment({ ...issue, body: bodyOf(marked) })).data).html_url;
  });
}

export async function setIssueState(github: GitHub, number: number, state: 'open' | 'closed'): Promise<void> {
  await github.call({ to: `${state === 'open' ? 'reopen' : 'close'} issue #${number}`, needs }, (api) =>
    api.rest.issues.update({ ...github.at, issue_number: number, state }),
  );
}

export interface IssueText {
  author: string;
  isBot: boolean;
  body: string;
  createdAt: string;
  url: string;
}

export interface Issue extends IssueText {
  number: number;
  title: string;
  state: string;
  isPullRequest: boolean;
  labels: string[];
}

export async function readIssue(github: GitHub, number: number): Promise<Issue> {
  const { data } = await github.call({ to: `read issue #${number}`, needs: 'issues: read' }, (api) =>
    api.rest.issues.get({ ...github.at, issue_number: number }),
  );
  const labels = data.labels.flatMap((label) => (typeof label === 'string' ? label : (label.name ?? [])));
  const { title, state } = data;
  return { number, title, state, isPullRequest: Boolean(data.pull_request), labels, ...textOf(data) };
}

/** Oldest first. */
export async function listIssueComments(github: GitHub, number: number): Promise<IssueText[]> {
  const comments = await github.call({ to: `read the comments of #${number}`, needs: 'issues: read' }, (api) =>
    api.paginate(api.rest.issues.listComments, { ...github.at, issue_number: number, per_page: 100 }),
  );
  return comments.map(textOf);
}

/** GitHub itself calls a deleted account `ghost`. */
function textOf({ user, body, created_at, html_url }: Written & { created_at: string; html_url: string }): IssueText {
  const author = user?.login ?? 'ghost';
  return { author, isBot: user?.type === 'Bot', body: body ?? '', createdAt: created_at, url: html_url };
}

/** A label that is there already, or gone already, is no error. */
export async function changeLabels(
  github: GitHub,
  number: number,
  { add, remove }: { add: string[]; remove: string[] },
): Promise<void> {
  const purpose = { to: `change the labels of #${number}`, needs };
  const issue = { ...github.at, issue_number: number };
  if (add.length > 0) await github.call(purpose, (api) => api.rest.issues.addLabels({ ...issue, labels: add }));
  for (const name of remove)
    await unlessGone(github.call(purpose, (api) => api.rest.issues.removeLabel({ ...issue, name })));
}

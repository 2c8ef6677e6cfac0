import { whoAmI } from './account.js';
import type { GitHub } from './connect.js';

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

export async function commentOnce(github: GitHub, number: number, marked: Marked): Promise<void> {
  const me = await whoAmI(github);
  const issue = { ...github.at, issue_number: number };
  await github.call({ to: `comment on issue #${number}`, needs }, async (api) => {
    const comments = await api.paginate(api.rest.issues.listComments, { ...issue, per_page: 100 });
    if (!comments.some((comment) => isOurs(comment, marked.marker, me)))
      await api.rest.issues.createComment({ ...issue, body: bodyOf(marked) });
  });
}

export async function setIssueState(github: GitHub, number: number, state: 'open' | 'closed'): Promise<void> {
  await github.call({ to: `${state === 'open' ? 'reopen' : 'close'} issue #${number}`, needs }, (api) =>
    api.rest.issues.update({ ...github.at, issue_number: number, state }),
  );
}

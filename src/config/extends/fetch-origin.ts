import { GitError, type Neighbour, type Repository, fetchNeighbour, lacksRef } from '../../git/index.js';
import { UserError, memoise, setting } from '../../system/index.js';
import { type Problem, describeProblem } from '../source.js';
import { CONFIG_TOKEN } from './config-token.js';
import type { Reference } from './reference.js';

/** A commit that settings are read from. */
export interface Origin extends Neighbour {
  /** Null for the base of the change. */
  from: Reference['from'];
}

/** A moving ref is resolved once for each run, however often the settings are loaded. */
const fetchers = new WeakMap<Repository, (name: string) => Promise<Neighbour>>();

/** Throws a `UserError` that names the entry's line, and the cure. */
export async function fetchOrigin(
  own: Repository,
  from: NonNullable<Reference['from']>,
  problemOf: (message: string) => Problem,
): Promise<Origin> {
  const token = setting(own.env, CONFIG_TOKEN);
  const fetch =
    fetchers.get(own) ??
    memoise((name: string) => {
      const [repository = '', ref = ''] = name.split(' ');
      return fetchNeighbour(own, repository, ref, token);
    });
  fetchers.set(own, fetch);
  try {
    return { ...(await fetch(`${from.repository} ${from.ref}`)), from };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const why = error instanceof GitError ? whyUnread(error, from.ref, token !== undefined) : error.message;
    throw new UserError(describeProblem(problemOf(`Cannot read ${from.repository}@${from.ref}. ${why}`)));
  }
}

function whyUnread(error: GitError, ref: string, hasToken: boolean): string {
  if (lacksRef(error)) return `It has no "${ref}". After the @, name a branch, a tag or a whole commit id.`;
  const said = `Git says: ${error.detail.replace(/\/\/[^/\s]*@/g, '//')}.`;
  if (/resolve host|connect to|timed out|unreachable/i.test(error.detail)) {
    return `${said} Check the network. A whole commit id after the @ is fetched once, and then works offline.`;
  }
  const token = `the Action's \`config-token\` input or the variable ${CONFIG_TOKEN}`;
  return hasToken
    ? `${said} Check the name, and that the token in ${token} has not expired and has \`contents: read\` there. ` +
        'It is sent only to the GitHub in use: for GitHub Enterprise, set GITHUB_SERVER_URL.'
    : `${said} Check the name, and that git can log in there. A workflow's own token cannot read another private repository: put a token that has ` +
        `\`contents: read\` there in ${token}.`;
}

import { type Clone, type HostedTarget, type Target, findClone } from '../git/index.js';
import {
  type GitHub,
  type RepoName,
  checkHost,
  connect,
  findToken,
  fullName,
  lookUpDiscussion,
  parsePullArgument,
  parseRepoName,
  readPull,
  repoOfRemote,
} from '../github/index.js';
import { conversationOf } from '../publish/index.js';
import { type Conversation, type LookUpDiscussion, notARepository } from '../review/index.js';
import { type Environment, UserError } from '../system/index.js';

export interface TargetOptions {
  pr?: number | string;
  repo?: string;
  base?: string;
  head?: string;
  staged?: boolean;
  message?: string;
}

interface Caller {
  cwd: string;
  env: Environment;
  signal: AbortSignal;
}

export interface ChosenTarget {
  target: Target;
  clone: Clone | null;
  /** Set for a pull request that GitHub described. */
  hosted?: { github: GitHub; target: HostedTarget };
  lookUp?: LookUpDiscussion;
  conversation?: Conversation;
}

/** Works out what is to be reviewed, asking GitHub if a pull request is there. */
export async function chooseTarget(options: TargetOptions, caller: Caller): Promise<ChosenTarget> {
  const { cwd, env, signal } = caller;
  const { base, head, staged, message } = options;
  if ([options.pr, head, staged || undefined].filter((each) => each !== undefined).length > 1) {
    throw new UserError('`pr`, `head` and `staged` each say what to review. Give only one of them.');
  }
  if (message !== undefined && (options.pr ?? head) !== undefined) {
    throw new UserError('`message` is for work that is not committed yet. Leave it out, or leave out `pr` and `head`.');
  }
  const pull = options.pr === undefined ? null : parsePullArgument(String(options.pr));
  checkHost(pull?.host ?? null, env);
  const named = namedRepo(options.repo, pull?.repo ?? null);
  if (named && !pull) throw new UserError('--repo says where a pull request is. Name one too: --pr N.');

  const clone = await findClone(cwd, env, signal);
  if (clone === null && named === null) throw notARepository(cwd);
  const origin = clone?.origin ? repoOfRemote(clone.origin.url, env) : null;
  if (pull === null) {
    const lookUp = origin ? lookUpWhenAsked(origin, caller) : undefined;
    return { target: { kind: 'local', base, head, staged, message }, clone, lookUp };
  }
  const repo = named ?? origin;
  if (repo === null) return { target: { kind: 'pull-ref', pr: pull.number, base }, clone };

  const { github, lookUp } = await reach(repo, caller);
  const target = { ...(await readPull(github, pull.number)), base };
  const ownClone = clone?.origin && origin && sameRepo(origin, repo) ? clone : null;
  // The clone's own remote is the way that the user's credentials are known to work.
  if (ownClone?.origin && !/^https?:/.test(ownClone.origin.url)) target.remote = { url: ownClone.origin.url };
  return {
    target,
    clone: ownClone,
    hosted: { github, target },
    lookUp,
    conversation: conversationOf(github, pull.number),
  };
}

function namedRepo(flag: string | undefined, inUrl: RepoName | null): RepoName | null {
  const named = flag === undefined ? null : parseRepoName(flag);
  if (named && inUrl && !sameRepo(named, inUrl)) {
    throw new UserError(`--pr is in ${fullName(inUrl)}, but --repo says ${fullName(named)}. Leave --repo out.`);
  }
  return named ?? inUrl;
}

async function reach(repo: RepoName, { env, signal }: Caller): Promise<{ github: GitHub; lookUp: LookUpDiscussion }> {
  const github = await connect({ repo, token: await findToken(env), env, signal });
  return { github, lookUp: lookUpDiscussion(github) };
}

/** Undefined if the clone's remote is not on GitHub. */
export function lookUpInOrigin({ origin }: Clone, caller: Caller): LookUpDiscussion | undefined {
  const repo = origin && repoOfRemote(origin.url, caller.env);
  return repo ? lookUpWhenAsked(repo, caller) : undefined;
}

/** A local review reaches GitHub only if a lens asks about a pull request or issue. */
function lookUpWhenAsked(repo: RepoName, caller: Caller): LookUpDiscussion {
  let reached: ReturnType<typeof reach> | undefined;
  return async (number) => (await (reached ??= reach(repo, caller))).lookUp(number);
}

function sameRepo(a: RepoName, b: RepoName): boolean {
  return fullName(a).toLowerCase() === fullName(b).toLowerCase();
}

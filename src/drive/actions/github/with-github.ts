import { type Clone, findClone } from '../../../git/index.js';
import {
  type CiPermissions,
  type GitHub,
  GitHubError,
  type RepoName,
  SET_A_TOKEN,
  connect,
  findAppToken,
  findToken,
  namesApp,
  pushTarget,
} from '../../../github/index.js';
import { StepFailure } from '../../../sandbox/index.js';
import { type Environment, Outage, OutsideFault, UserError } from '../../../system/index.js';
import type { ActionContext, ActionProblem, CallingStep, CheckContext } from '../action.js';
import { reachOutside } from '../outside.js';

const NO_TOKEN = `This action takes a GitHub token: ${SET_A_TOKEN}.`;
const NO_REPOSITORY =
  'This action needs a clone of a repository on GitHub. Add that as the remote origin, and for a remote on another host set GITHUB_REPOSITORY to OWNER/NAME.';

/**
 * Gives `work` the run's repository, with the App's token or the runner's. It is repeated while GitHub is down, so it
 * must be safe to repeat. `also` is what an App's token needs besides the usual.
 */
export function withGitHub<Result>(
  context: ActionContext,
  also: CiPermissions,
  work: (github: GitHub, step: CallingStep) => Promise<Result>,
): Promise<Result> {
  const { env, signal } = context;
  return reachOutside(context, async (step) => {
    const repo = repoOf(step.clone, env);
    if (repo === null) throw new StepFailure(NO_REPOSITORY);
    const github = await logIn({ repo, env, signal, also }).catch((error: unknown) => {
      signal.throwIfAborted();
      if (!(error instanceof UserError)) throw error;
      throw asFault(error) ?? new OutsideFault(error.message, { cause: error });
    });
    return work(github, step).catch((error: unknown) => Promise.reject(asFault(error) ?? error));
  });
}

async function logIn(request: Parameters<typeof findAppToken>[0]): Promise<GitHub> {
  const token = (await findAppToken(request)) ?? (await findToken(request.env));
  if (token === null) throw new UserError(NO_TOKEN);
  return connect({ ...request, token });
}

/** An outage, or a token that is refused, says nothing about the work. */
function asFault(error: unknown): OutsideFault | null {
  if (!(error instanceof GitHubError)) return null;
  // The advice that follows GitHub's words is for someone who is not waiting.
  const what = /^.*\)\./s.exec(error.message)?.[0] ?? error.message;
  if (error.mayPass) return new Outage(what, "Check GitHub's status and the network.");
  return error.denied || error.status === 401 ? new OutsideFault(error.message, { cause: error }) : null;
}

/** The `inspect` of every action on GitHub. It sends no request. */
export async function inspectGitHub(
  _values: unknown,
  _limits: unknown,
  context: CheckContext,
): Promise<ActionProblem[]> {
  const { root, env, signal } = context;
  try {
    if (!namesApp(env) && (await findToken(env)) === null) throw new UserError(NO_TOKEN);
    const clone = await findClone(root, env, signal);
    // A file can be checked outside any repository.
    if (clone !== null && repoOf(clone, env) === null) throw new UserError(NO_REPOSITORY);
    return [];
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return [{ param: [], message: error.message }];
  }
}

function repoOf(clone: Clone, env: Environment): RepoName | null {
  return pushTarget(clone, env)?.repo ?? null;
}

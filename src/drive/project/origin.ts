import { type Remote, withoutCredential } from '../../git/index.js';
import {
  APP_PRIVATE_KEY,
  type GitHub,
  connect,
  findAppToken,
  findToken,
  pushTarget,
  webUrl,
} from '../../github/index.js';
import { type Environment, UserError, setting } from '../../system/index.js';
import { type Workflow, variableHolding } from '../schema/workflow.js';
import type { DriveProject } from './project.js';

export interface OriginRemote {
  remote: Remote;
  /** Null if the remote is not on GitHub. */
  github: GitHub | null;
}

/**
 * Where a run's work is pushed, or null with no remote. On Actions, `GITHUB_REPOSITORY` names the repository. A GitHub
 * App's token expires, so call this when the remote is needed, and do not keep the result while steps run.
 */
export async function findOrigin(
  project: Pick<DriveProject, 'clone' | 'env' | 'signal'>,
  { withWorkflows = false } = {},
): Promise<OriginRemote | null> {
  const { clone, env, signal } = project;
  const target = pushTarget(clone, env);
  if (target === null) return null;
  const { url, repo } = target;
  if (repo === null) return { remote: { url }, github: null };

  const token = (await findAppToken({ repo, env, signal, withWorkflows })) ?? (await findToken(env));
  const remote = token && isTokensServer(url, env) ? { url: withoutCredential(url, clone.git.cwd), token } : { url };
  return { remote, github: await connect({ repo, token, env, signal }) };
}

/** The key makes tokens for every repository that the App is installed on, and never expires. */
export function checkAppKeyStaysOut(workflow: Workflow, env: Environment): void {
  const key = setting(env, APP_PRIVATE_KEY);
  const name = key && variableHolding([key], workflow, env);
  if (!name) return;
  throw new UserError(
    `The workflow passes ${name} into a sandbox, and that holds the GitHub App's private key. Take it out of \`env\`.`,
  );
}

/** The token goes to no other server than the one that issued it. */
function isTokensServer(url: string, env: Environment): boolean {
  if (!URL.canParse(url)) return false;
  const [remote, server] = [new URL(url), new URL(webUrl(env))];
  return remote.protocol === server.protocol && remote.hostname === server.hostname;
}

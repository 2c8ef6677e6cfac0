import type { Environment } from '../system/environment.js';
import { runProcess } from '../system/run-process.js';
import { loginHost } from './hosts.js';

/** A locked keyring can keep `gh` waiting for ever. */
const GH_TIMEOUT_MS = 15_000;

/** `GITHUB_TOKEN`, `GH_TOKEN`, else the login that `gh` holds for the API's host. Null means anonymous. */
export async function findToken(env: Environment): Promise<string | null> {
  const named = env.GITHUB_TOKEN?.trim() || env.GH_TOKEN?.trim();
  if (named) return named;

  const args = ['auth', 'token', '--hostname', loginHost(env)];
  // A `gh` that is missing or stuck is no login. If a request then needs one, its error says so.
  const result = await runProcess('gh', args, { env, signal: AbortSignal.timeout(GH_TIMEOUT_MS) }).catch(() => null);
  return (result?.code === 0 && result.stdout.toString().trim()) || null;
}

import type { Environment } from '../../system/environment.js';
import { UserError } from '../../system/errors.js';
import { findProgram, pathFolders } from '../../system/find-program.js';
import { basicVariables } from './basic-variables.js';
import { toolchainRoots } from './toolchain-roots.js';

/** What any isolation needs to know of this machine. */
export interface Host {
  bash: string;
  /** The runner's PATH. */
  tools: string;
  /** The scrubbed environment. */
  basics: Record<string, string>;
}

export function describeHost(env: Environment): Host {
  if (process.platform === 'win32') throw new UserError('drive needs Linux or macOS. On Windows, run it in WSL 2.');
  const bash = findProgram('bash', env);
  if (!bash) throw new UserError('Steps run with bash, which is not on PATH. Install it.');
  const basics = { ...basicVariables(env), ...toolchainRoots(env).variables };
  return { bash, tools: `${pathFolders(env).join(':')}:/usr/bin:/bin`, basics };
}

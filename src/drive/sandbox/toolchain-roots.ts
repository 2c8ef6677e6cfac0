import { existsSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import type { Environment } from '../../system/environment.js';
import { pathFolders } from '../../system/find-program.js';

interface Root {
  variable: string;
  /** Where it is, under the home folder, when the variable is not set. */
  usual?: string;
  /** The parts that a sandbox shows. By default, all of it. */
  parts?: string[];
}

/** Version managers look for their toolchains under HOME, which a step does not share. */
const ROOTS: Root[] = [
  { variable: 'RUSTUP_HOME', usual: '.rustup' },
  { variable: 'PYENV_ROOT', usual: '.pyenv' },
  { variable: 'RBENV_ROOT', usual: '.rbenv' },
  { variable: 'NODENV_ROOT', usual: '.nodenv' },
  { variable: 'NVM_DIR', usual: '.nvm', parts: ['versions', 'alias', 'nvm.sh', 'nvm-exec'] },
  { variable: 'VOLTA_HOME', usual: '.volta' },
  { variable: 'ASDF_DATA_DIR', usual: '.asdf' },
  { variable: 'MISE_DATA_DIR', usual: '.local/share/mise' },
  { variable: 'PYTHONUSERBASE', usual: '.local', parts: ['lib'] },
  { variable: 'GOROOT' },
  { variable: 'JAVA_HOME' },
  { variable: 'DOTNET_ROOT' },
  { variable: 'CUDA_HOME' },
  { variable: 'CUDA_PATH' },
  { variable: 'CONDA_PREFIX' },
  { variable: 'VIRTUAL_ENV' },
];
const VERSIONS = ['RUSTUP_TOOLCHAIN', 'PYENV_VERSION', 'RBENV_VERSION', 'NODENV_VERSION', 'GOTOOLCHAIN'];

/** The variables that point the user's toolchains at their files, and those files. Caches stay private to a step. */
export function toolchainRoots(env: Environment): { variables: Record<string, string>; paths: string[] } {
  // Without this flag, Go fills the private home with folders that cannot be removed.
  const variables: Record<string, string> = { PATH: pathFolders(env).join(':'), GOFLAGS: '-modcacherw' };
  const paths: string[] = [];
  for (const { variable, usual, parts = ['.'] } of ROOTS) {
    const root = env[variable] || (usual && env.HOME && join(env.HOME, usual));
    if (!root || !isAbsolute(root)) continue;
    const present = parts.map((part) => resolve(root, part)).filter((path) => existsSync(path));
    if (present.length > 0) variables[variable] = root;
    paths.push(...present);
  }
  for (const name of VERSIONS) if (env[name]) variables[name] = env[name];
  return { variables, paths };
}

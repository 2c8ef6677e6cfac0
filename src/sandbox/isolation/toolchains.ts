import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { type Environment, isProgram, pathFolders } from '../../system/index.js';
import { isWithin, realPathOf } from '../paths.js';

interface ToolchainRoot {
  variable: string;
  /** Where it is, under the home folder, when the variable is not set. */
  usual?: string;
  /** The parts that a sandbox shows. By default, all of it. */
  parts?: string[];
}

/** Version managers look for their toolchains under HOME, which a step does not share. */
const ROOTS: ToolchainRoot[] = [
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

/** Beside a `bin` folder, one of these shows that the parent is an installation and not somebody's files. */
const INSTALLATION_SIGNS = [
  'conda-meta',
  'pyvenv.cfg',
  'include/node',
  'lib/rustlib',
  'pkg/tool',
  'lib/modules',
  'nvvm',
  'Cellar',
];
/** All that is shown of any other parent: ~/.cargo and ~/.local keep credentials beside their `bin`. */
const LIBRARIES = ['lib', 'lib64', 'libexec', 'include'];

/** What the programs in `folders` need in order to run, under their given and their real paths. */
export function findToolchains(folders: readonly string[], home: string): string[] {
  const found = new Set<string>();
  const visited = new Set<string>();

  function addFolder(folder: string): void {
    const real = realPathOf(folder);
    if (!real || visited.has(folder) || isWithin(real, home)) return;
    visited.add(folder);
    for (const path of [folder, ...installationOf(folder, home)]) found.add(path);
    if (real !== folder) return addFolder(real);
    for (const link of linksIn(folder)) {
      const target = realPathOf(link);
      if (target && !isWithin('/usr', target) && isProgram(target)) addProgram(target);
    }
  }

  function addProgram(program: string): void {
    found.add(packagesAround(program) ?? program);
    if (basename(dirname(program)) === 'bin') addFolder(dirname(program));
  }

  folders.forEach(addFolder);
  return [...found];
}

/** The outermost `node_modules` that holds the path: a package's dependencies are its neighbours. */
function packagesAround(path: string): string | undefined {
  return /^.*?\/node_modules(?=\/)/.exec(path)?.[0];
}

function installationOf(folder: string, home: string): string[] {
  const parent = dirname(folder);
  if (!/^(s?bin|condabin)$/.test(basename(folder)) || isWithin(parent, home)) return [];
  const whole = parent !== join(home, '.local') && INSTALLATION_SIGNS.some((sign) => existsSync(join(parent, sign)));
  return whole ? [parent, join(parent, 'bin')] : LIBRARIES.map((name) => join(parent, name));
}

function linksIn(folder: string): string[] {
  try {
    const links = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isSymbolicLink());
    return links.map((link) => join(folder, link.name));
  } catch {
    return [];
  }
}

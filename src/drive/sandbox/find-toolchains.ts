import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isProgram } from '../../system/find-program.js';
import { isWithin } from './is-within.js';
import { realPathOf } from './real-path-of.js';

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

import type { Json } from '../../../system/index.js';
import type { ProjectFiles } from '../project.js';

/** How a package manager is told to run things. */
export interface Commands {
  run(script: string): string;
  /** Goes before a program that a dependency provides. */
  exec: string;
}

export interface Manager {
  name: string;
  commands: Commands;
  locks: string[];
  exports: Record<string, string>;
  /** Lines that put the manager itself on PATH. */
  fetchTool: string[];
  install: string;
  /** The flag that keeps `install` from running any script. */
  withoutScripts: string;
  /** Lines that then run the install scripts, of dependencies and of the project. */
  runScripts: string[];
}

interface Choice {
  /** From `packageManager`. */
  version: string | undefined;
  locked: boolean;
  files: ProjectFiles;
}

type Plan = Omit<Manager, 'name' | 'locks'>;

const MANAGERS = [
  { name: 'pnpm', locks: ['pnpm-lock.yaml'], settings: ['pnpm-workspace.yaml'], plan: pnpm },
  { name: 'yarn', locks: ['yarn.lock'], settings: ['.yarnrc.yml'], plan: yarn },
  { name: 'bun', locks: ['bun.lock', 'bun.lockb'], settings: ['bunfig.toml'], plan: bun },
];
const DEFAULT = { name: 'npm', locks: ['package-lock.json', 'npm-shrinkwrap.json'], settings: [], plan: npm };

/** The one that `packageManager` names, else the one with a lock file, else the one with settings. */
export function findManager(manifest: Json, files: ProjectFiles): Manager {
  const [, named, version] = /^(\w+)@[\^~]?(\d[\w.-]*)?/.exec(String(manifest.packageManager)) ?? [];
  const all = [...MANAGERS, DEFAULT];
  const hasAny = (paths: readonly string[]): boolean => paths.some((path) => files.has(path));
  const { name, locks, plan } =
    all.find((each) => each.name === named) ??
    all.find((each) => hasAny(each.locks)) ??
    all.find((each) => hasAny(each.settings)) ??
    DEFAULT;
  return { name, locks, ...plan({ version: name === named ? version : undefined, locked: hasAny(locks), files }) };
}

const TOOLS = '$BUILD_DIR/node-tools';
const ON_PATH = { PATH: `${TOOLS}/node_modules/.bin:$PATH` };

/** From outside the project, whose settings may forbid npm or its scripts. */
function fetchPackage(spec: string): string {
  return `(cd / && npm install --prefix "${TOOLS}" --no-audit --no-fund --no-package-lock ${spec})`;
}

function commandsOf(name: string, exec: string): Commands {
  return { run: (script) => (script === 'test' && name !== 'bun' ? `${name} test` : `${name} run ${script}`), exec };
}

export const NPM = commandsOf('npm', 'npx');

/** `npm rebuild` runs the project's own install scripts too, all but `prepare`. */
const NPM_SCRIPTS = ['npm rebuild', 'npm run prepare --if-present'];

function npm({ version, locked }: Choice): Plan {
  return {
    commands: NPM,
    exports: version ? ON_PATH : {},
    fetchTool: version ? [`[ "$(npm --version)" = ${version} ] || ${fetchPackage(`npm@${version}`)}`, 'hash -r'] : [],
    install: locked ? 'npm ci' : 'npm install --no-package-lock',
    withoutScripts: '--ignore-scripts --no-audit --no-fund',
    runScripts: NPM_SCRIPTS,
  };
}

/** By the lock file's format: a later pnpm refuses an older one. */
const PNPM_VERSIONS: Record<string, string> = { 5: '7', 6: '8' };

/**
 * Like yarn, it is fetched even where the machine has one, which may be another version, or Corepack's stand-in that
 * needs the network.
 */
function pnpm({ version, locked, files }: Choice): Plan {
  const format = /^lockfileVersion: ['"]?(\d+)/.exec(files.text('pnpm-lock.yaml'))?.[1] ?? '';
  const store = '$BUILD_DIR/pnpm-store';
  const all = files.has('pnpm-workspace.yaml') ? ' --recursive --include-workspace-root' : '';
  const install = `pnpm install ${locked ? '--frozen-lockfile' : '--no-lockfile'}`;
  return {
    commands: commandsOf('pnpm', 'pnpm exec'),
    // From version 11, pnpm reads only its own variables, and installs before it runs a script.
    exports: {
      ...ON_PATH,
      npm_config_store_dir: store,
      pnpm_config_store_dir: store,
      pnpm_config_verify_deps_before_run: 'false',
    },
    fetchTool: [fetchPackage(`pnpm@${version ?? PNPM_VERSIONS[format] ?? '10'}`)],
    install,
    withoutScripts: '--ignore-scripts',
    runScripts: [`pnpm rebuild --pending${all}`],
  };
}

function yarn(choice: Choice): Plan {
  const { version, locked, files } = choice;
  const isBerry = version
    ? !/^[01]\b/.test(version)
    : files.has('.yarnrc.yml') || /^__metadata:/m.test(files.text('yarn.lock'));
  if (isBerry) return yarnBerry(choice);
  return {
    commands: commandsOf('yarn', 'yarn run'),
    exports: ON_PATH,
    fetchTool: [fetchPackage(`yarn@${version ?? '1'}`)],
    install: `yarn install ${locked ? '--frozen-lockfile' : '--no-lockfile'}`,
    withoutScripts: '--ignore-scripts --non-interactive',
    runScripts: NPM_SCRIPTS,
  };
}

/** It runs nothing without a lock file, so it writes one where there is none. */
function yarnBerry({ version, locked, files }: Choice): Plan {
  const format = Number(/^__metadata:\s+version: (\d+)/m.exec(files.text('yarn.lock'))?.[1] ?? Infinity);
  const wanted = version ?? (format < 5 ? '2' : format < 7 ? '3' : '4');
  // Any version hands over to the one that the repository holds.
  const isCommitted = /^yarnPath:/m.test(files.text('.yarnrc.yml'));
  const install = `yarn install ${locked ? '--immutable' : '--no-immutable'}`;
  return {
    commands: commandsOf('yarn', 'yarn run'),
    exports: { ...ON_PATH, YARN_GLOBAL_FOLDER: '$BUILD_DIR/yarn', YARN_ENABLE_TELEMETRY: '0' },
    fetchTool: [fetchPackage(isCommitted ? 'yarn@1' : `@yarnpkg/cli-dist@${wanted}`)],
    install,
    withoutScripts: /^2\b/.test(wanted) ? '--skip-builds' : '--mode=skip-build',
    runScripts: [install],
  };
}

function bun({ version, locked }: Choice): Plan {
  const isThere = version ? `[ "$(bun --version 2>/dev/null)" = ${version} ]` : 'command -v bun >/dev/null';
  const install = `bun install ${locked ? '--frozen-lockfile' : '--no-save'}`;
  return {
    commands: commandsOf('bun', 'bun run'),
    exports: ON_PATH,
    fetchTool: [`${isThere} || ${fetchPackage(`bun@${version ?? '1'}`)}`, 'hash -r'],
    install,
    withoutScripts: '--ignore-scripts',
    runScripts: [install],
  };
}

import { type Install, commandOf } from '../install.js';
import type { ProjectFiles } from '../project.js';
import { type Declared, isRequirementsPath, tableAt } from './declared.js';

interface Installer extends Install {
  /** Goes before a command that needs the environment. Null where PATH is enough. */
  run: string | null;
  shown: string;
}

const VENV = '$BUILD_DIR/venv';
const TOOLS = '$BUILD_DIR/python-tools';
const EXPORTS = { VIRTUAL_ENV: VENV, PATH: `${VENV}/bin:${TOOLS}/bin:$PATH` };
const INPUTS = ['**/pyproject.toml', '.python-version'];
const MAKE_VENV = `[ -d "${VENV}" ] || python3 -m venv "${VENV}"`;
/** Compiled files would be out of date in a copy from the cache. */
const PIP = 'python -m pip install --disable-pip-version-check --no-compile';

/** The tool with a lock file, else the one with settings, else pip. */
export function findInstaller(declared: Declared, files: ProjectFiles, needsPytest: boolean): Installer {
  const tools = tableAt(declared.pyproject, 'tool');
  const hasOwnLists = files.has('requirements.txt') || !('project' in declared.pyproject);
  const usesUv = files.has('uv.lock') || (!files.has('poetry.lock') && 'uv' in tools && !hasOwnLists);
  const plan = usesUv ? uv : files.has('poetry.lock') || 'poetry' in tools ? poetry : pip;
  const installer = plan(declared, files);
  if (needsPytest)
    installer.dependencies.push(`[ -x "${VENV}/bin/pytest" ] || ${usesUv ? 'uv pip install' : PIP} pytest`);
  return installer;
}

/** Into an environment of its own, from outside the project, whose `.python-version` this machine may not have. */
function fetchTool(name: string, requirement = name): string {
  const home = `${TOOLS}/${name}`;
  const steps = [
    `cd / && python3 -m venv "${home}"`,
    `"${home}/bin/"${PIP} --quiet ${commandOf(requirement)}`,
    `mkdir -p "${TOOLS}/bin"`,
    `ln -sf "${home}/bin/${name}" "${TOOLS}/bin/"`,
  ];
  return `${name} --version >/dev/null 2>&1 || (${steps.join(' && ')})\nhash -r`;
}

/** Where the project has no lock file, the one that its tool writes is kept out of the tree. */
function aroundLock(lock: string, files: ProjectFiles, first: string, second: string): [string[], string[]] {
  if (files.has(lock)) return [[first], [second]];
  const away = `mv ${lock} "$BUILD_DIR/"`;
  return [
    [first, away],
    [`cp "$BUILD_DIR/${lock}" .`, second, away],
  ];
}

/** Whether a dependency is a folder or file of the repository, which would be installed as a copy. */
function copiesSource(sources: readonly unknown[]): boolean {
  return sources.flat().some((source) => {
    const { path, editable, develop } = tableAt(source);
    return path !== undefined && editable !== true && develop !== true;
  });
}

const BACKEND = '$BUILD_DIR/python-backend';

/** What builds the project. It is fetched with the dependencies, so that each sandbox need not ask the registry for it. */
function backendOf({ pyproject, isPackage }: Declared): string[] {
  const { requires = isPackage ? ['setuptools', 'wheel'] : [] } = tableAt(pyproject, 'build-system');
  const names = [requires].flat().filter((name) => typeof name === 'string');
  // Hatchling asks for this only once it runs.
  return names.some((name) => /^hatchling\b/i.test(name)) ? [...names, 'editables'] : names;
}

/** A backend may ask for more than it declares, so the registry is still there to fall back on. */
const offlineFirst = (offline: string, online: string): string => `${offline} >/dev/null 2>&1 || ${online}`;

const flags = (flag: string, names: readonly string[]): string[] => names.flatMap((name) => [flag, name]);

/** The default groups are installed too, since `uv run` would have them. */
function uv(declared: Declared, files: ProjectFiles): Installer {
  const { pyproject, groups, extras } = declared;
  const frozen = files.has('uv.lock') ? ['--frozen'] : [];
  const shown = commandOf('uv', 'sync', ...frozen, ...flags('--group', groups), ...flags('--extra', extras));
  const own = offlineFirst(`${shown} --inexact --offline --cache-dir "${BACKEND}"`, `${shown} --inexact`);
  const [first, project] = aroundLock('uv.lock', files, `${shown} --no-install-workspace`, own);
  const backend = backendOf(declared);
  // The project may have installed a uv of its own, whose cache has another form.
  if (backend.length > 0)
    first.push(
      'hash -r',
      `uv pip install --quiet --cache-dir "${BACKEND}" --target "$(mktemp -d)" ${commandOf(...backend)} || true`,
    );
  const sources = Object.values(tableAt(pyproject, 'tool', 'uv', 'sources'));
  return {
    name: 'uv',
    run: 'uv run',
    shown,
    exports: { ...EXPORTS, UV_PROJECT_ENVIRONMENT: VENV, UV_PYTHON_INSTALL_DIR: '$BUILD_DIR/python', UV_NO_SYNC: '1' },
    dependencies: [fetchTool('uv'), ...first],
    inputs: copiesSource(sources) ? [] : [...INPUTS, 'uv.lock', 'uv.toml'],
    project,
  };
}

function poetry({ pyproject, groups, extras }: Declared, files: ProjectFiles): Installer {
  const shown = commandOf('poetry', 'install', ...flags('--with', groups), ...flags('--extras', extras));
  const settings = tableAt(pyproject, 'tool', 'poetry');
  const [first, project] = aroundLock('poetry.lock', files, `${shown} --no-root`, 'poetry install --only-root');
  const tables = [settings, ...Object.values(tableAt(settings, 'group'))];
  const sources = tables.flatMap((table) => Object.values(tableAt(table, 'dependencies')));
  // Version 2 refuses some projects that version 1 took.
  const isOld = /^#.*@generated by Poetry 1\./.test(files.text('poetry.lock'));
  return {
    name: 'poetry',
    run: 'poetry run',
    shown,
    exports: { ...EXPORTS, POETRY_NO_INTERACTION: '1', POETRY_KEYRING_ENABLED: 'false' },
    dependencies: [fetchTool('poetry', isOld ? 'poetry<2' : 'poetry'), MAKE_VENV, ...first],
    inputs: copiesSource(sources) ? [] : [...INPUTS, 'poetry.lock', 'poetry.toml'],
    project: settings['package-mode'] === false ? [] : project,
  };
}

/** A line of a requirements file that names a path in the repository, such as `-e .`. */
const LOCAL = /^\s*((-e|--editable)[\s=]*)?(\.|file:|[\w-]+\/)|@\s*file:/m;

function pip(declared: Declared, files: ProjectFiles): Installer {
  const { pyproject, isPackage, requirementFiles } = declared;
  const normal = (name: unknown): string =>
    String(name)
      .toLowerCase()
      .replace(/[-_.]+/g, '-');
  const isOwn = (line: string): boolean =>
    normal(/^[\w.-]+/.exec(line)?.[0]) === normal(tableAt(pyproject, 'project').name);
  const ownExtras = declared.requirements.filter(isOwn).flatMap((line) => /\[(.*?)\]/.exec(line)?.[1] ?? []);
  const extras = [...declared.extras, ...ownExtras];
  const others = [...flags('-r', requirementFiles), ...declared.requirements.filter((line) => !isOwn(line))];
  const own = isPackage ? ['-e', extras.length > 0 ? `.[${extras.join(',')}]` : '.'] : [];
  const installing = (words: readonly string[]): string[] =>
    words.length > 0 ? [`${PIP} ${commandOf(...words)}`] : [];

  // One list may include another, so all of them count.
  const lists = files.paths.filter(isRequirementsPath);
  const isLocal = (text: string): boolean => LOCAL.test(text);
  const namesSource =
    others.some((word) => /@\s*file:/.test(word)) ||
    (requirementFiles.length > 0 && lists.some((path) => isLocal(files.text(path))));
  const words = [...others, ...own];
  const backend = isPackage ? backendOf(declared) : [];
  const download = `python -m pip download --disable-pip-version-check --quiet --dest "${BACKEND}"`;
  const fetchBackend = backend.length > 0 ? [`${download} ${commandOf(...backend)} || true`] : [];
  const installOwn = installing(own).map((line) => offlineFirst(`${line} --no-index --find-links "${BACKEND}"`, line));
  return {
    name: 'pip',
    run: null,
    shown: words.length > 0 ? commandOf('pip', 'install', ...words) : 'python3 -m venv',
    exports: EXPORTS,
    dependencies: [MAKE_VENV, ...(namesSource ? [] : installing(others)), ...fetchBackend],
    inputs: [...INPUTS, 'setup.py', 'setup.cfg', 'tox.ini', ...lists],
    project: [...(namesSource ? installing(others) : []), ...installOwn],
  };
}

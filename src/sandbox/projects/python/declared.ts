import { posix } from 'node:path';
import { TomlError, parse } from 'smol-toml';
import { type Json, objectOf } from '../../../system/index.js';
import type { ProjectFiles } from '../project.js';

/** What a Python project says that it and its tests need. */
export interface Declared {
  pyproject: Json;
  /** Whether it can be installed itself. */
  isPackage: boolean;
  /** The dependency groups, extras and requirements files that the tests need. */
  groups: string[];
  extras: string[];
  requirementFiles: string[];
  /** All that the project, `groups`, `extras` and tox ask for by name. */
  requirements: string[];
}

const FOR_TESTS = /(^|[/_.-])test(s|ing)?(\.txt$|[/_-]requirements\.txt$|$)/;
const FOR_DEVELOPMENT = /(^|[/_.-])dev(elop(ment)?)?(\.txt$|[_-]requirements\.txt$|$)/;

export function isRequirementsPath(path: string): boolean {
  return /^((tests?\/)?[\w.-]*(requirements|constraints)[\w.-]*|requirements\/[\w.-]+)\.(txt|in)$/.test(path);
}

/** The table at `keys` in a TOML document, or an empty one. */
export function tableAt(document: unknown, ...keys: string[]): Json {
  return objectOf(keys.reduce((table, key) => objectOf(table)[key], document));
}

export function readDeclared(files: ProjectFiles): Declared {
  const pyproject = readToml(files.text('pyproject.toml'));
  const groups = { ...poetryGroups(pyproject), ...tableAt(pyproject, 'dependency-groups') };
  const extras = {
    ...setupExtras(files),
    ...tableAt(pyproject, 'tool', 'poetry', 'extras'),
    ...tableAt(pyproject, 'project', 'optional-dependencies'),
  };
  const tox = readTox(files.text('tox.ini'), pyproject);
  const lists = files.paths.filter((path) => isRequirementsPath(path) && path.endsWith('.txt'));

  const choose = (isWanted: (name: string) => boolean): Declared => {
    const chosen = {
      groups: Object.keys(groups).filter((name) => (isWanted(name) && !/[-_]/.test(name)) || tox.groups.includes(name)),
      extras: Object.keys(extras).filter((name) => (isWanted(name) && !/[-_]/.test(name)) || tox.extras.includes(name)),
      requirementFiles: lists.filter(
        (path) => path === 'requirements.txt' || isWanted(path) || tox.files.includes(path),
      ),
    };
    const requirements = [
      ...textsOf(tableAt(pyproject, 'project').dependencies),
      ...chosen.groups.flatMap((name) => expandGroup(groups, name, [])),
      ...chosen.extras.flatMap((name) => textsOf(extras[name])),
      ...tox.requirements,
    ];
    const isPackage =
      'build-system' in pyproject ||
      files.has('setup.py') ||
      ('project' in pyproject && files.paths.some((path) => path.startsWith('src/')));
    return { pyproject, isPackage, ...chosen, requirements: [...new Set(requirements)] };
  };
  // What is for development is much more, so it is taken only where nothing is set apart for the tests.
  const forTests = choose((name) => FOR_TESTS.test(name));
  const isApart =
    forTests.groups.length + forTests.extras.length + tox.requirements.length > 0 ||
    forTests.requirementFiles.some((path) => path !== 'requirements.txt');
  return isApart ? forTests : choose((name) => FOR_DEVELOPMENT.test(name));
}

/** A broken file declares nothing. The installer says what is wrong with it. */
function readToml(text: string): Json {
  try {
    return parse(text);
  } catch (error) {
    if (error instanceof TomlError) return {};
    throw error;
  }
}

function textsOf(list: unknown): string[] {
  return Array.isArray(list) ? list.filter((item) => typeof item === 'string') : [];
}

function expandGroup(groups: Json, name: string, outer: readonly string[]): string[] {
  const items = groups[name];
  if (!Array.isArray(items) || outer.includes(name)) return [];
  return items.flatMap((item: unknown) =>
    typeof item === 'string' ? item : expandGroup(groups, String(objectOf(item)['include-group']), [...outer, name]),
  );
}

/** Only their names count, since Poetry installs them itself. */
function poetryGroups(pyproject: Json): Json {
  return tableAt(pyproject, 'tool', 'poetry', 'group');
}

/** Only their names can be read. pip passes over one that is not an extra after all. */
function setupExtras(files: ProjectFiles): Json {
  const inCode = files.text('setup.py').matchAll(/\b(\w+)['"]?\]?\s*[:=]\s*[[(\w]/g);
  const inConfig = sectionOf(files.text('setup.cfg'), 'options.extras_require').matchAll(/^([\w-]+)\s*=/gm);
  const names = [...(/extras_require/.test(files.text('setup.py')) ? inCode : []), ...inConfig];
  return Object.fromEntries(names.map(([, name = '']) => [name, []]));
}

function sectionOf(ini: string, name: string): string {
  return ini.split(/^(?=\[)/m).find((section) => section.startsWith(`[${name}]`)) ?? '';
}

/** What tox gives every test environment. Lines for some environments only, or with substitutions, are left out. */
function readTox(ini: string, pyproject: Json): Record<'requirements' | 'files' | 'groups' | 'extras', string[]> {
  const section = sectionOf(ini, 'testenv');
  const listed = (key: string): string[] =>
    [
      ...(new RegExp(`^${key}[ \\t]*=(.*(?:\\n[ \\t].*)*)`, 'm').exec(section)?.[1]?.split('\n') ?? []),
      ...textsOf(tableAt(pyproject, 'tool', 'tox', 'env_run_base')[key]),
    ]
      .map((line) => line.replace(/(^|\s)#.*|\{tox(inidir|_root)\}(\/|\{\/\})/g, '').trim())
      .filter((line) => line !== '' && !/[{}]|^[\w!,. -]+:\s/.test(line));
  const names = (key: string): string[] => listed(key).flatMap((line) => line.split(/\s*,\s*/));
  const deps = listed('deps');
  return {
    requirements: deps.filter((line) => /^\w/.test(line)),
    files: deps.filter((line) => line.startsWith('-r')).map((line) => posix.normalize(line.slice(2).trim())),
    groups: names('dependency_groups'),
    extras: names('extras'),
  };
}

import { preparationsOf } from '../install.js';
import type { Ecosystem, ProjectFiles } from '../project.js';
import { isRequirementsPath, readDeclared } from './declared.js';
import { findInstaller } from './installers.js';

const TESTS = /(^|\/)(test_[^/]*|[^/]*_test|tests)\.py$/;
const MANIFESTS = ['pyproject.toml', 'setup.py', 'setup.cfg', 'tox.ini', 'pytest.ini'];
/** So many test files are read to tell their runner, where nothing names it. */
const SAMPLE = 3;

const sampleOf = (paths: readonly string[]): string[] => paths.filter((path) => TESTS.test(path)).slice(0, SAMPLE);
const settingsIn = (paths: readonly string[]): string[] => [...MANIFESTS, ...paths.filter(isRequirementsPath)];

export const python: Ecosystem = {
  reads: (paths) => [...settingsIn(paths), 'poetry.lock', ...sampleOf(paths)],
  tests: TESTS,
  find(files, plain) {
    const hasManifest = [...MANIFESTS, 'requirements.txt'].some((path) => files.has(path));
    const hasOwnTests = sampleOf(files.paths.filter((path) => /^(tests?\/)?[^/]+$/.test(path))).length > 0;
    if (!hasManifest && !hasOwnTests) return null;
    const declared = readDeclared(files);
    const runner = findRunner(files);
    if (runner === null && !declared.isPackage && !files.has('requirements.txt') && !declared.pyproject.project)
      return null;
    const { run, shown, ...install } = findInstaller(declared, files, runner === 'pytest');
    const [tool, words] = plain || run === null ? ['', `${plain ? 'python3' : 'python'} -m`] : [run, 'python -m'];
    const test = runner && [tool, tool && runner === 'pytest' ? '' : words, runner].filter(Boolean).join(' ');
    return { name: install.name, prepare: preparationsOf(install, files), install: shown, test, check: test };
  },
};

/** A module, with its arguments. */
function findRunner(files: ProjectFiles): string | null {
  const { paths } = files;
  const sample = sampleOf(paths);
  const namesPytest = [...settingsIn(paths), ...sample].some((path) => files.text(path).includes('pytest'));
  if (namesPytest || files.has('pytest.ini') || paths.some((path) => /(^|\/)conftest\.py$/.test(path))) return 'pytest';
  const [first] = sample;
  if (first === undefined) return null;
  if (!sample.every((path) => /\bunittest\b/.test(files.text(path)) && /(^|\/)test[^/]*$/.test(path))) return 'pytest';
  // unittest looks only into packages.
  const folder = /^([\w-]+)\//.exec(first)?.[1];
  if (folder === undefined || files.has(`${folder}/__init__.py`)) return 'unittest';
  return /^tests?$/.test(folder) ? `unittest discover -s ${folder}` : 'pytest';
}

import { type Json, objectOf, parseJson } from '../../../system/index.js';
import { preparation, preparationsOf } from '../install.js';
import type { Ecosystem, ProjectFiles } from '../project.js';
import { NPM, findManager } from './managers.js';
import { type Scripts, findTestCommands } from './test-script.js';

const TESTS = /([._-](test|spec)|(^|\/)(tests?|spec|__tests__)(\/.*)?)\.[cm]?[jt]sx?$/;
const DEPENDENCIES = ['dependencies', 'devDependencies', 'optionalDependencies'];
const SETTINGS = ['.npmrc', '.yarnrc', '.yarnrc.yml', 'pnpm-workspace.yaml', '.pnpmfile.cjs', 'bunfig.toml'];
const INPUTS = ['**/package.json', ...SETTINGS, 'patches/**', '.yarn/{patches,plugins,releases}/**'];

export const node: Ecosystem = {
  reads: () => ['package.json', '.npmrc', '.yarnrc.yml', 'yarn.lock', 'pnpm-lock.yaml'],
  tests: TESTS,
  find(files, plain) {
    if (!files.has('package.json')) return null;
    const manifest = objectOf(parseJson(files.text('package.json')));
    const scripts: Scripts = new Map(Object.entries(objectOf(manifest.scripts)).map(([k, v]) => [k, String(v)]));
    const manager = findManager(manifest, files);
    const { name, install, exports } = manager;
    const commands = plain && name !== 'bun' ? NPM : manager.commands;
    const builtIn = name === 'bun' && files.paths.some((path) => TESTS.test(path)) ? 'bun test' : null;
    const { test = builtIn, check = builtIn, runs } = findTestCommands(scripts, commands);

    const ranges = DEPENDENCIES.flatMap((key) => Object.values(objectOf(manifest[key])).map(String));
    // Such a dependency may be installed as a copy of the project's own files.
    const copiesSource = ranges.some((range) => /^(file:|\.\.?\/)/.test(range));
    const dependencies = [...manager.fetchTool, `${install} ${manager.withoutScripts}`];
    const inputs = copiesSource ? [] : [...INPUTS, ...manager.locks];
    const project = /^\s*ignore-scripts\s*=\s*true/m.test(files.text('.npmrc')) ? [] : manager.runScripts;
    const needsNothing = name === 'npm' && ranges.length === 0 && !hasInstallWork(manifest, scripts);
    const prepare = needsNothing ? [] : preparationsOf({ name, exports, dependencies, inputs, project }, files);
    if (scripts.has('build') && needsBuild(runs, files))
      prepare.push({ ...preparation(`${name}-build`, [manager.commands.run('build')]), inputs: ['**'] });
    return { name, prepare, install: needsNothing ? null : install, test, check };
  },
};

function hasInstallWork(manifest: Json, scripts: Scripts): boolean {
  const hasScript = ['preinstall', 'install', 'postinstall', 'prepare'].some((name) => scripts.has(name));
  return hasScript || 'workspaces' in manifest || 'peerDependencies' in manifest;
}

/** Whether the test script starts with a run of files that only a build makes, as `node --test dist/` does. */
function needsBuild([first = '']: readonly string[], { paths }: ProjectFiles): boolean {
  const folder = /^(?:node|mocha|ava|tap|tape|jest)\s(?:.*[\s'"])?(?:\.\/)?(dist|build|lib|out)\//.exec(first)?.[1];
  return folder !== undefined && !paths.some((path) => path.startsWith(`${folder}/`));
}

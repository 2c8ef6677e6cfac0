import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { lockOf, printJson, startRegistry } from '../../../support/npm-registry.js';
import { cleanEnv } from '../../../support/temp-dir.js';
import { openActions } from '../harness.js';

const scripts = { postinstall: 'touch "$INIT_CWD/ran"', prepare: 'touch "$INIT_CWD/ran"' };
const registry = await startRegistry({
  'lib@1.0.0': {},
  'lib@1.0.1': { dependencies: { helper: '^1.0.0' }, scripts },
  'lib@1.0.2': { dependencies: { missing: '^1.0.0' } },
  'lib@1.9.0': {},
  'lib@2.0.0': {},
  'lib@2.0.1': {},
  'lib@2.9.0': {},
  'helper@1.0.0': {},
  'app@1.0.0': { dependencies: { lib: '^2.0.0' } },
  'app@1.5.0': { dependencies: { lib: '^2.0.0' } },
  'plugin@1.0.0': { peerDependencies: { lib: '^1.0.0' } },
});

const windows = (value) => printJson(value, '\t').replaceAll('\n', '\r\n');

async function project() {
  const root = { name: 'shop', workspaces: ['web'], dependencies: { app: '^1.0.0', lib: '1.0.0', plugin: '^1.0.0' } };
  const web = { name: 'web', version: '1.0.0', devDependencies: { lib: '~1.0.0' } };
  const packages = {
    '': root,
    'node_modules/app': registry.locked('app@1.0.0'),
    'node_modules/app/node_modules/lib': registry.locked('lib@2.0.0'),
    'node_modules/lib': registry.locked('lib@1.0.0'),
    'node_modules/plugin': registry.locked('plugin@1.0.0'),
    'node_modules/web': { resolved: 'web', link: true },
    web,
  };
  const files = {
    '.npmrc': `registry=${registry.url}\n`,
    'package.json': windows({ ...root, scripts }),
    'web/package.json': printJson(web),
    'package-lock.json': windows(lockOf(packages)),
  };
  const actions = await openActions(['deps.bump', 'deps.audit'], files);
  execFileSync('git', ['init', '-q'], { cwd: actions.dir, env: cleanEnv() });
  return { ...actions, files, read: (path) => readFileSync(join(actions.dir, path), 'utf8') };
}

test('every copy gets its smallest fix: direct, in a workspace, as a peer and nested. No script runs', async () => {
  const { run, read, files, dir } = await project();
  const { output } = await run('deps.bump', { package: 'lib', affected: '1.0.0 || 2.0.0' });
  expect(output).toMatch(/^Bumped lib from 1.0.0 and 2.0.0 to 1.0.1 and 2.0.1\..* gains `helper@1.0.0`\.$/);
  expect(read('package.json')).toBe(files['package.json'].replace('"lib": "1.0.0"', '"lib": "1.0.1"'));
  expect(read('web/package.json')).toBe(files['web/package.json'].replace('~1.0.0', '~1.0.1'));
  const lock = JSON.parse(read('package-lock.json'));
  expect(read('package-lock.json')).toBe(windows(lock));
  expect(lock.packages).toMatchObject({
    'node_modules/app': registry.locked('app@1.0.0'),
    'node_modules/app/node_modules/lib': registry.locked('lib@2.0.1'),
    'node_modules/lib': registry.locked('lib@1.0.1'),
    'node_modules/plugin': registry.locked('plugin@1.0.0'),
    web: { devDependencies: { lib: '~1.0.1' } },
  });
  expect(['ran', 'node_modules'].filter((name) => existsSync(join(dir, name)))).toEqual([]);
});

test('a bump that npm cannot make leaves the files as they were', async () => {
  const { run, read, files } = await project();
  await expect(run('deps.bump', { package: 'lib', affected: '1.0.0', to: '1.0.2' })).rejects.toThrow(
    /npm said:[^]*missing/,
  );
  for (const [path, text] of Object.entries(files)) expect(read(path)).toBe(text);
});

test('an audit that the registry refuses fails', async () => {
  const { run } = await project();
  await expect(run('deps.audit', {})).rejects.toThrow(/holds an error, and no findings: .*403/);
});

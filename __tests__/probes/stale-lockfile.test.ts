import { expect, test } from '@jest/globals';
import { staleLockfile } from '../../src/probes/structure/stale-lockfile/stale-lockfile.js';
import { sampledTest } from '../support/tiers.js';
import { runProbe } from './run-probe.js';

const json = (value) => JSON.stringify(value, null, 2);
const needs = (dependencies, more = {}) => json({ name: 'shop', dependencies, ...more });
const npmLock = (folder) => json({ packages: { '': {}, [folder]: { dependencies: { ms: '^2.0.0' } } } });
const pnpmLock = (folder) =>
  `lockfileVersion: '9.0'\n\nimporters:\n\n  ${folder}:\n    dependencies:\n      ms:\n        specifier: ^2.0.0\n        version: 2.1.3\n\npackages:\n\n  qs@6.0.0:\n    resolution: {}\n`;
const versions = { npm: ['^2.0.0', '^3.0.0'], plain: ['2.0.0', '3.0.0'] };
const npm = (all) => needs(all);
const lines =
  (head, each, tail = '') =>
  (all) =>
    `${head}\n${Object.entries(all)
      .map(([name, version]) => each(name, version))
      .join('\n')}\n${tail}`;
const pep = lines('[project]\nname = "shop"\ndependencies = [', (name, version) => `"${name}>=${version}",`, ']');
const toml = (head) => lines(head, (name, version) => `${name} = "${version}"`);
const cargo = toml('[package]\nname = "shop"\n[dependencies]');
const cargoLock =
  '[[package]]\nname = "shop"\ndependencies = ["ms"]\n[[package]]\nname = "ms"\nversion = "2.1.3"\nsource = "registry"\n';
const uvLock = (folder) =>
  `[[package]]\nname = "shop"\nsource = { editable = "${folder}" }\n[package.metadata]\nrequires-dist = [{ name = "ms", specifier = ">=2.0.0" }]\n`;
const goMod = lines('module shop\nrequire (', (name, version) => `\tx.org/${name} v${version}`, ')');
const workspace = { 'package.json': json({ workspaces: ['packages/*'] }) };

// Each lock file holds `ms` at the first version. `removal` says whether dropping it outdates the file.
const kinds: any[] = [
  ['package.json', npm, 'package-lock.json', npmLock(''), true],
  ['packages/a/package.json', npm, 'package-lock.json', npmLock('packages/a'), true],
  ['package.json', npm, 'pnpm-lock.yaml', pnpmLock('.'), true],
  ['packages/a/package.json', npm, 'pnpm-lock.yaml', pnpmLock('packages/a'), true],
  ['package.json', npm, 'yarn.lock', 'ms@^1.0.0, ms@^2.0.0:\n  version "2.1.3"\n', true],
  ['packages/a/package.json', npm, 'yarn.lock', '"ms@npm:^2.0.0":\n  version: 2.1.3\n', false, workspace],
  ['package.json', npm, 'bun.lock', '{ "workspaces": { "": { "dependencies": { "ms": "^2.0.0", }, }, }, }', true],
  ['package.json', npm, 'bun.lockb', '\0\0bun', true],
  ['pyproject.toml', pep, 'uv.lock', uvLock('.'), true],
  ['libs/a/pyproject.toml', pep, 'uv.lock', uvLock('libs/a'), true],
  ['pyproject.toml', toml('[tool.poetry.dependencies]'), 'poetry.lock', '[metadata]\n', true],
  ['Pipfile', toml('[packages]'), 'Pipfile.lock', '{}', true],
  ['Cargo.toml', cargo, 'Cargo.lock', cargoLock, true],
  ['crates/a/Cargo.toml', cargo, 'Cargo.lock', cargoLock, true],
  ['go.mod', goMod, 'go.sum', 'x.org/ms v2.0.0/go.mod h1:a=\n', false],
  [
    'build.gradle.kts',
    lines('dependencies {', (name, version) => `implementation("org:${name}:${version}")`, '}'),
    'gradle.lockfile',
    'org:ms:2.0.0=runtimeClasspath\n',
    false,
  ],
  [
    'Gemfile',
    lines('', (name, version) => `gem '${name}', '~> ${version}', require: false`),
    'Gemfile.lock',
    'DEPENDENCIES\n  ms (~> 2.0.0)\n',
    true,
  ],
  ['composer.json', (require) => json({ require }), 'composer.lock', '{}', true],
].map(([manifest, write, lock, locked, removal, others]) => ({ manifest, write, lock, locked, removal, others }));

sampledTest.each(kinds)('$manifest without $lock', async ({ manifest, write, lock, locked, removal, others }) => {
  const [old, next] = write === npm ? versions.npm : versions.plain;
  const hitsOf = async (after) =>
    (await runProbe(staleLockfile, { ...others, [manifest]: write({ ms: old }), [lock]: locked }, after)).hits;
  const stale = (what) => [{ path: manifest, body: expect.stringMatching(what) }];
  expect(await hitsOf({ [manifest]: write({ ms: old, qs: old }) })).toMatchObject(stale(/adds `\S*qs`, which/));
  expect(await hitsOf({ [manifest]: write({ ms: next }).replaceAll('\n', '\r\n') })).toMatchObject(
    stale(/changes `\S*ms`/),
  );
  expect(await hitsOf({ [manifest]: write({}) })).toMatchObject(removal ? stale(/removes `ms`/) : []);
  expect(await hitsOf({ [manifest]: write({ ms: next }), [lock]: `${locked}\n` })).toEqual([]);
});

sampledTest.each([
  ['there is no lock file', 'package.json', needs({}), needs({ qs: '1' }), {}],
  [
    'only a script changes',
    'package.json',
    needs({}),
    needs({}, { scripts: { a: 'b' } }),
    { 'package-lock.json': npmLock('') },
  ],
  ['the manifest catches up', 'package.json', needs({}), needs({ ms: '^2.0.0' }), { 'package-lock.json': npmLock('') }],
  ['npm does not cover it', 'demo/package.json', needs({}), needs({ qs: '1' }), { 'package-lock.json': npmLock('') }],
  ['pnpm does not cover it', 'demo/package.json', needs({}), needs({ qs: '1' }), { 'pnpm-lock.yaml': pnpmLock('.') }],
  [
    'pnpm overrides it',
    'package.json',
    needs({ ms: '^2.0.0' }),
    needs({ ms: '^3.0.0' }),
    { 'pnpm-lock.yaml': `overrides:\n  ms: ^2.0.0\n${pnpmLock('.')}` },
  ],
  ['yarn does not cover it', 'demo/package.json', needs({}), needs({ qs: '1' }), { ...workspace, 'yarn.lock': '#\n' }],
  ['the locked crate fits', 'Cargo.toml', cargo({ ms: '2.0' }), cargo({ ms: '2.1' }), { 'Cargo.lock': cargoLock }],
  [
    'the module is replaced',
    'go.mod',
    goMod({}),
    `${goMod({ qs: '1.0.0' })}\nreplace x.org/qs => ../qs`,
    { 'go.sum': '\n' },
  ],
  ['requirements are respelled', 'pyproject.toml', pep({ a_b: '1' }), pep({ 'A-B ': '1' }), { 'poetry.lock': '\n' }],
])('is quiet when %s', async (_, manifest, before, after, others) => {
  expect((await runProbe(staleLockfile, { ...others, [manifest]: before }, { [manifest]: after })).hits).toEqual([]);
});

test("compares a version catalog with each project's lock file", async () => {
  const catalog = (version) => ({
    'gradle/libs.versions.toml': `[versions]\nms = "${version}"\n[libraries]\nms = { module = "org:ms", version.ref = "ms" }\n`,
  });
  const { hits } = await runProbe(
    staleLockfile,
    { ...catalog('1.0'), 'app/gradle.lockfile': 'org:ms:1.0=a\n' },
    catalog('2.0'),
  );
  expect(hits).toMatchObject([{ title: expect.stringContaining('app/gradle.lockfile') }]);
});

test('says so when a file does not parse, and fails if the rule blocks', async () => {
  const files = [
    { 'package.json': needs({}), 'package-lock.json': '<<<' },
    { 'package.json': needs({ qs: '1' }) },
  ] as const;
  expect(await runProbe(staleLockfile, ...files)).toEqual({
    hits: [],
    notices: [expect.stringContaining('does not parse')],
  });
  await expect(runProbe(staleLockfile, ...files, {}, { severity: 'blocker' })).rejects.toThrow('does not parse');
});

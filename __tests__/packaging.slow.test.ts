// oxlint-disable jest/no-standalone-expect -- the rule does not know a test that is skipped on a condition
import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { copyPackage } from './support/copy-package.js';
import { createRepo } from './support/repo.js';
import { bundleDir, projectRoot, run, runCli } from './support/run-bundle.js';
import { tempDir } from './support/temp-dir.js';
import { testWith } from './support/tools.js';

/** With an empty cache and no network, an install that needs any other package, or a build, fails. */
const env = { npm_config_offline: 'true', npm_config_cache: tempDir(), npm_config_update_notifier: 'false' };
const sources: any = {};
let released;
let packed;

async function npm(args, cwd) {
  const result = await run('npm', args, { cwd, env });
  if (result.code !== 0) throw new Error(result.stderr);
  return result.stdout;
}

beforeAll(async () => {
  released = copyPackage();
  released.git('remote', 'add', 'origin', 'git@github.com:acme/gate.git');
  released.git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  const dir = tempDir();
  [packed] = Object.values(JSON.parse(await npm(['pack', '--json', '--pack-destination', dir], released.dir)));
  Object.assign(sources, { tarball: `file:${join(dir, packed.filename)}`, git: `git+${released.url}` });
});

test('every package is in devDependencies, because the bundle holds its code', () => {
  expect(JSON.parse(readFileSync(join(projectRoot, 'package.json'), 'utf8')).dependencies).toBeUndefined();
});

/** Each gives the words that start review-swarm. */
const INSTALLS = {
  async local(source) {
    const { dir } = createRepo({ 'package.json': '{}' });
    await npm(['install', source], dir);
    expect(readdirSync(join(dir, 'node_modules')).filter((name) => !name.startsWith('.'))).toEqual(['review-swarm']);
    return [join(dir, 'node_modules/.bin/review-swarm')];
  },
  async global(source) {
    const prefix = tempDir();
    await npm(['install', '--global', '--prefix', prefix, source], prefix);
    return [join(prefix, 'bin/review-swarm')];
  },
  npx: (source) => ['npx', '--yes', source],
};

test.each([
  ['tarball', 'local', false],
  ['tarball', 'global', false],
  ['tarball', 'npx', false],
  ['git', 'local', true],
  ['git', 'global', false],
  ['git', 'npx', true],
])('from a %s source, a %s install reviews a change and sets a repository up', async (source, how, knowsAddress) => {
  const [program, ...words] = await INSTALLS[how](sources[source]);
  const repo = createRepo().write({ 'a.py': 'try:\n    save()\nexcept:\n    pass\n' });
  const swarm = (...args) => run(program, [...words, ...args], { cwd: repo.dir, env });

  const { lenses } = JSON.parse((await swarm('lens', '--model', 'none', '--format', 'json')).stdout);
  expect(lenses).toMatchObject([
    { name: 'maintainability', findings: [{ rule: 'maintainability/swallowed-error', line: 3 }] },
    { name: 'history', verdict: 'pass' },
    { name: 'structure', verdict: 'pass' },
  ]);

  expect(await swarm('init')).toMatchObject({ code: 0 });
  expect(readFileSync(join(repo.dir, '.github/workflows/review-swarm.yml'), 'utf8')).toContain(
    `uses: ${knowsAddress ? `acme/gate@${released.git('rev-parse', 'HEAD')}` : 'OWNER/review-swarm@main'}\n`,
  );

  const { stdout } = await swarm('drive', 'check', 'shipped:cuda-image', '--model', `command:${process.execPath}`);
  expect(stdout).toContain('No problems');
});

test('a TypeScript program is checked against the installed library, and runs', async () => {
  const [program] = await INSTALLS.local(sources.tarball);
  const cwd = join(program, '../../..');
  const source = `import { type Report, drive, review } from 'review-swarm';
const report: Report = await review({ models: ['none'] });
// @ts-expect-error A run needs a file or an id.
await drive({}).catch((error: Error) => console.log(report.verdict, error.message));`;
  writeFileSync(join(cwd, 'use.mts'), source);
  const tsc = join(projectRoot, 'node_modules/.bin/tsc');
  expect(await run(tsc, ['--strict', '--module', 'nodenext', 'use.mts'], { cwd })).toMatchObject({
    code: 0,
    stdout: '',
  });
  writeFileSync(join(cwd, '.gitignore'), 'node_modules');
  expect((await run(process.execPath, ['use.mjs'], { cwd })).stdout).toMatch(/^passed Give either/);
});

test('an unknown shipped workflow is refused with the known ones', async () => {
  expect(await runCli(['drive', 'check', 'shipped:tick'], { cwd: createRepo().dir })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Known: cuda-image, drive, fix-cve, heal, team.'),
  });
});

testWith('bwrap')('an installed copy runs the shipped tick to its end', async () => {
  const [program] = await INSTALLS.global(sources.tarball);
  const work = '---\ntitle: Greet\nscope: [a.txt]\ndone: [grep -q hello a.txt]\n---\nSay hello.\n';
  const agents = {
    planner: `mkdir -p ops; printf -- '${work}' > ops/NEXT.md`,
    critic: 'echo PLAN_APPROVED',
    builder: 'echo hello > a.txt; echo BUILD_DONE',
  };
  const scripts = Object.entries(agents).map(([name, text]) => [
    name,
    { executable: `#!/bin/sh\ncat >/dev/null\n${text}\n` },
  ]);
  const repo = createRepo(Object.fromEntries(scripts));
  const models = Object.keys(agents).flatMap((name) => ['--model', `${name}=command:${name}`]);
  const args = ['drive', 'run', 'shipped:drive', '--no-deliver', '--format', 'json', ...models];
  const report = JSON.parse((await run(program, args, { cwd: repo.dir })).stdout);
  expect(report).toMatchObject({ status: 'completed', reason: null });
  expect(repo.git('show', `${report.result}:a.txt`)).toBe('hello');
});

test('the tarball holds the whole bundle, the licence and what is read at run time, and no more', () => {
  const paths = packed.files.map(({ path }) => path);
  expect(paths).toEqual(expect.arrayContaining(readdirSync(bundleDir()).map((name) => `dist/${name}`)));
  expect([...new Set<string>(paths.map((path) => path.split('/')[0]))].sort().join(' ')).toBe(
    'LICENSE README.md action.yml dist examples lenses package.json schemas workflows',
  );
});

test("each grammar ships with its authors' notice", () => {
  const licences = readFileSync(join(bundleDir(), 'licences.txt'), 'utf8');
  const grammars = readdirSync(bundleDir()).flatMap((name) => /^tree-sitter-(?!tsx)[\w-]+/.exec(name) ?? []);
  expect(grammars.map((name) => `${name}.txt`).sort()).toEqual(
    readdirSync(join(projectRoot, 'scripts/licences')).sort(),
  );
  for (const name of grammars) {
    expect(licences).toMatch(
      new RegExp(`${name} \\(grammar\\)\\s+.*MIT.*\\s+(Copyright.*\\s+)+Permission is hereby granted`),
    );
  }
});

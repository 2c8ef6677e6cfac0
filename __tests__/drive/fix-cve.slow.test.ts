import { expect, test } from '@jest/globals';
import { lockOf, printJson, startRegistry } from '../support/npm-registry.js';
import { hostedProject } from './steps/deliver/hosted-project.js';

const advisory = (id, range, severity) => [
  {
    id,
    url: `https://github.com/advisories/GHSA-aaaa-bbbb-000${id}`,
    title: 'Ask @team',
    severity,
    vulnerable_versions: range,
  },
];
/** The test fails on a version of `parser` that it does not know. */
const testFor = (versions) => `process.exit(${JSON.stringify(versions)}.includes(require('parser')) ? 0 : 1)`;

test('shipped:fix-cve plans, opens a pull request for each fix, recovers from failing tests, and opens no duplicate', async () => {
  const registry = await startRegistry(
    {
      'parser@1.0.0': {},
      'parser@1.0.1': {},
      'parser@1.4.0': {},
      'app@1.0.0': { dependencies: { 'js-tokens': '^1.0.0', old: '^1.0.0' } },
      'js-tokens@1.0.0': {},
      'js-tokens@1.0.1': {},
      'js-tokens@1.4.0': {},
      'old@1.0.0': {},
      'old@2.0.0': {},
    },
    {
      parser: advisory(1, '<1.0.1', 'critical'),
      'js-tokens': advisory(2, '<1.0.1', 'high'),
      old: advisory(3, '<2.0.0', 'low'),
    },
  );
  const root = { name: 'shop', dependencies: { app: '^1.0.0', parser: '^1.0.0' } };
  const installed = ['app', 'js-tokens', 'old', 'parser'].map((name) => [
    `node_modules/${name}`,
    registry.locked(`${name}@1.0.0`),
  ]);
  const files = {
    '.gitignore': 'node_modules\n',
    'package.json': printJson({ ...root, scripts: { test: 'node test.js' } }),
    'package-lock.json': printJson(lockOf({ '': root, ...Object.fromEntries(installed) })),
    'test.js': testFor(['1.0.0']),
  };
  const project = await hostedProject(undefined, { files });
  const { repo, remote, pulls, branches } = project;
  const env = { ...project.env, npm_config_registry: registry.url };
  const drive = (...args) => project.drive(args, env);
  const changed = ({ branch }) => remote.git('diff', '--name-only', `main...${branch}`).split('\n');

  const planned = await drive('run', 'shipped:fix-cve', '--dry-run');
  expect(planned.report.plan.summary.split('\n')).toEqual([
    '2 packages to bump, 1 finding left.',
    'Bump parser from 1.0.0 to 1.0.1: GHSA-aaaa-bbbb-0001 (critical)',
    'Bump js-tokens from 1.0.0 to 1.0.1: GHSA-aaaa-bbbb-0002 (high)',
    'Left: old, GHSA-aaaa-bbbb-0003. The first fix after 1.0.0 is 2.0.0, which is ruled out by app@1.0.0 (^1.0.0). Update that first.',
  ]);
  expect([planned.code, pulls(), branches()]).toEqual([0, [], '']);

  const first = await drive('run', 'shipped:fix-cve');
  expect([first.code, first.steps.audit.json.summary]).toEqual([1, planned.report.plan.summary]);
  expect(first.report.children).toMatchObject([
    { status: 'failed', reason: expect.stringContaining('The step verify failed'), url: null },
    { status: 'completed', url: expect.stringContaining('/pull/') },
  ]);
  expect(changed(first.report.children[1])).toEqual(['package-lock.json']);

  repo.commit('Accept the new parser', { 'test.js': testFor(['1.0.0', '1.0.1']) });
  repo.git('push', 'origin', 'main');
  const retried = await drive('retry', 'latest');
  expect(retried.code).toBe(0);
  expect(changed(retried.report.children[0])).toEqual(['package-lock.json', 'package.json']);
  expect(pulls()).toMatchObject([
    { draft: true, title: 'Bump js-tokens from 1.0.0 to 1.0.1', body: expect.stringContaining('GHSA-aaaa-bbbb-0002') },
    { draft: true, title: 'Bump parser from 1.0.0 to 1.0.1', body: expect.stringContaining('$ npm test') },
  ]);
  expect(pulls()[0].body).not.toContain('Ask @team');

  const again = await drive('run', 'shipped:fix-cve');
  const urls = ({ report }) => report.children.map(({ url }) => url);
  expect([again.code, urls(again), pulls().length, branches().split('\n').length]).toEqual([0, urls(retried), 2, 2]);
}, 600_000);

test('a bump is not delivered if a merge with the moved base brings in another affected copy', async () => {
  const registry = await startRegistry({
    'app@1.0.0': { dependencies: { parser: '^1.0.0' } },
    'parser@1.0.0': {},
    'parser@1.0.1': {},
    'quiet@1.0.0': {},
    'zoo@1.0.0': { dependencies: { parser: '1.0.0' } },
  });
  const filesWith = (names, paths) => {
    const root = { name: 'shop', dependencies: Object.fromEntries(names.map((name) => [name, '^1.0.0'])) };
    const installed = paths.map((path) => [`node_modules/${path}`, registry.locked(`${path.split('/').at(-1)}@1.0.0`)]);
    return {
      '.gitignore': 'node_modules\n',
      'package.json': printJson({ ...root, scripts: { test: 'node -e 0' } }),
      'package-lock.json': printJson(lockOf({ '': root, ...Object.fromEntries(installed) })),
    };
  };
  const paths = ['app', 'parser', 'quiet'];
  const { repo, drive, env, pulls } = await hostedProject(undefined, { files: filesWith(['app', 'quiet'], paths) });
  repo.commit('Add zoo', filesWith(['app', 'quiet', 'zoo'], [...paths, 'zoo', 'zoo/node_modules/parser']));
  repo.git('push', 'origin', 'main');
  repo.git('reset', '--hard', 'HEAD~');

  const vars = ['package=parser', 'affected=<1.0.1', 'to=1.0.1', 'title=Bump', 'body=Bump'];
  const args = ['run', 'shipped:fix-cve', '--workflow', 'bump', ...vars.flatMap((each) => ['--var', each])];
  const { code, report } = await drive(args, { ...env, npm_config_registry: registry.url });
  expect([code, pulls()]).toEqual([1, []]);
  expect(report.reason).toContain('holds an affected parser: 1.0.0 in node_modules/zoo/node_modules/parser');
}, 180_000);

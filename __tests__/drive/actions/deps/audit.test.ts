import { describe, expect, test } from '@jest/globals';
import { describePlan } from '../../../../src/drive/actions/deps/describe-plan.js';
import { editManifest } from '../../../../src/drive/actions/deps/edit-ranges.js';
import { planFixes } from '../../../../src/drive/actions/deps/plan-fixes.js';
import { readReport } from '../../../../src/drive/actions/deps/read-report.js';
import { lockOf, printJson } from '../../../support/npm-registry.js';
import { TestRepo } from '../../../support/repo.js';
import { tempDir } from '../../../support/temp-dir.js';
import { openActions } from '../harness.js';

const PUBLISHED = ['0.1.0', '0.2.0', '1.0.0', '1.0.1', '1.0.2-rc.1', '1.0.2', '1.0.10', '1.1.0', '2.0.0', '2.0.1'];

const npmAudit = (...ranges) => ({
  auditReportVersion: 2,
  vulnerabilities: {
    app: { via: ['lib'] },
    lib: {
      via: ranges.map((range, source) => ({ source, name: 'lib', range, severity: 'high' })),
      fixAvailable: { name: 'lib', version: '2.0.1', isSemVerMajor: true },
    },
  },
});

function osv(events, { path = '/ci/shop/package-lock.json', name = 'lib', ecosystem = 'npm', ...more }: any = {}) {
  const affected = [
    { package: { name: 'other', ecosystem }, ranges: [{ type: 'SEMVER', events: [{ introduced: '0' }] }] },
    { package: { name, ecosystem }, ranges: [{ type: 'SEMVER', events }] },
  ];
  const packages = [{ package: { name, ecosystem }, vulnerabilities: [{ id: 'OSV-1', affected, ...more }] }];
  return { results: [{ source: { path }, packages }] };
}
const UNTIL_1_0_1 = [{ introduced: '0' }, { fixed: '1.0.1' }];

const direct = (range, version = '1.0.0', more = {}) => ({
  '': { dependencies: { lib: range } },
  'node_modules/lib': { version, ...more },
});
const nested = (range, version) => ({
  'node_modules/app': { version: '3.0.0', dependencies: { lib: range } },
  'node_modules/app/node_modules/lib': { version },
});

async function planOf(report, packages, { manifest = {}, limit = 10 } = {}) {
  const { advisories, scanner } = readReport(JSON.stringify(report), 'scan.json');
  const plan = await planFixes(advisories, {
    project: { lockPath: 'package-lock.json', packages, manifest },
    locate: (source) => source.replace('/ci/shop/', ''),
    versionsOf: async (name) => (name === 'private' ? null : PUBLISHED),
  });
  return describePlan(plan, limit, scanner).json;
}

describe('the smallest fix', () => {
  test.each([
    ['is not the one that npm audit suggests', npmAudit('<1.0.1'), direct('^1.0.0'), '1.0.1'],
    ['mends every advisory, and is no prerelease', npmAudit('<1.0.1', '<=1.0.1'), direct('1.0.0'), '1.0.2'],
    ['may lie outside a range of our own', npmAudit('<1.1.0'), direct('~1.0.0'), '1.1.0'],
    ['has no flaw that the old version lacked', npmAudit('<1.0.1', '1.0.1 - 1.0.2'), direct('^1.0.0'), '1.0.10'],
    [
      'is found for each copy',
      npmAudit('1.0.0 || 2.0.0'),
      { ...direct('^1.0.0'), ...nested('^2', '2.0.0') },
      '1.0.1 2.0.1',
    ],
    [
      'is found from OSV events in any order',
      osv([{ fixed: '2.0.1' }, { fixed: '1.0.2' }, { introduced: '2.0.0' }, { introduced: '0' }]),
      direct('*'),
      '1.0.2',
    ],
    [
      "is found from npm 6's report",
      { advisories: { 7: { module_name: 'lib', vulnerable_versions: '<1.0.1' } } },
      direct('1.x'),
      '1.0.1',
    ],
  ])('%s', async (_, report, packages, to) => {
    expect((await planOf(report, packages)).fixes).toMatchObject([{ package: 'lib', to }]);
  });

  test('is made for one advisory although another has none, and the pull request says so', async () => {
    const { fixes, left } = await planOf(npmAudit('*', '<1.0.1'), direct('^1.0.0'));
    expect(fixes).toMatchObject([{ affected: '<1.0.1', title: 'Bump lib from 1.0.0 to 1.0.1' }]);
    expect(fixes[0].body).toMatch(/fixes:\n\n- npm-1 [^]*are left:\n\n- npm-0 /);
    expect(left).toMatchObject([{ advisories: ['npm-0'] }]);
  });

  test('waits when the run has its fill of more severe ones', async () => {
    const low = { via: [{ source: 9, name: 'aside', range: '<1.0.1', severity: 'low' }] };
    const report = { auditReportVersion: 2, vulnerabilities: { aside: low, ...npmAudit('<1.0.1').vulnerabilities } };
    const packages = {
      ...direct(''),
      '': { dependencies: { lib: '*', aside: '*' } },
      'node_modules/aside': { version: '1.0.0' },
    };
    const { fixes, left } = await planOf(report, packages, { limit: 1 });
    expect(fixes).toMatchObject([{ package: 'lib' }]);
    expect(left).toMatchObject([{ package: 'aside', reason: expect.stringContaining('at most 1 bump') }]);
  });
});

describe('a finding is left, with the reason', () => {
  const report = npmAudit('<1.0.1');
  test.each([
    ['holds only 1.0.1, which is not affected', report, direct('^1.0.0', '1.0.1')],
    ['does not hold it', report, { 'node_modules/lib': { link: true }, lib: { name: 'lib', version: '1.0.0' } }],
    ['2.0.0, a breaking version', npmAudit('<2.0.0'), direct('*')],
    ['0.2.0, a breaking version', npmAudit('<0.2.0'), direct('^0.1.0', '0.1.0')],
    ['No release after 1.0.0', npmAudit('*'), direct('^1.0.0')],
    ['No release after 1.0.0', osv([{ introduced: '0' }, { last_affected: '1.0.0' }]), direct('^1.0.0')],
    ['ruled out by app@3.0.0 (1.0.0)', report, { ...direct('^1.0.0'), ...nested('1.0.0', '1.0.0') }],
    ['ruled out by package.json (1.0.0)', report, { ...direct(''), '': { peerDependencies: { lib: '1.0.0' } } }],
    ['does not ask for it by version', report, direct('github:acme/lib')],
    ['Another package ships it', report, direct('^1.0.0', '1.0.0', { inBundle: true })],
    ['under another name, old', report, { 'node_modules/old': { name: 'lib', version: '1.0.0' } }],
    ['withdrawn', osv(UNTIL_1_0_1, { withdrawn: '2024-01-01T00:00:00Z' }), direct('^1.0.0')],
    ['a package of PyPI', osv(UNTIL_1_0_1, { ecosystem: 'PyPI' }), direct('^1.0.0')],
    ['found in web/package-lock.json', osv(UNTIL_1_0_1, { path: '/ci/shop/web/package-lock.json' }), direct('^1.0.0')],
    ['not the name of an npm package', osv(UNTIL_1_0_1, { name: '--registry=x' }), direct('^1.0.0')],
    ['no such package', osv(UNTIL_1_0_1, { name: 'private' }), { 'node_modules/private': { version: '1.0.0' } }],
    ['does not say which versions', osv([{ introduced: '0' }, { fixed: 'soon' }]), direct('^1.0.0')],
    ['does not say which versions', npmAudit(''), direct('^1.0.0')],
  ])('%s', async (reason, given, packages) => {
    const { fixes, left, summary } = await planOf(given, packages);
    expect(fixes).toEqual([]);
    expect(left).toMatchObject([{ reason: expect.stringContaining(reason) }]);
    expect(summary).toContain(reason);
  });

  test('where the manifest overrides the package', async () => {
    const { left } = await planOf(report, direct('^1.0.0'), { manifest: { overrides: { app: { 'lib@1': '1.0.0' } } } });
    expect(left[0].reason).toContain('`overrides`');
  });

  test('and thousands of them still fit in the output of a step', async () => {
    const results = Array.from(
      { length: 2000 },
      (_, i) => osv([], { name: `gem-${i}`, ecosystem: 'RubyGems' }).results[0],
    );
    const plan = await planOf({ results }, {});
    expect(JSON.stringify(plan).length).toBeLessThan(100_000);
    expect(plan.left.length + plan.unlisted).toBe(2000);
  });
});

describe('what is no whole report', () => {
  test.each([
    ['', 'is empty'],
    ['npm error code ENOLOCK', 'is not JSON'],
    ['Scanned package-lock.json\n{"results":[]}', 'starts with other text'],
    ['{"results":[{"source"', 'cut short'],
    ['{}', "no scanner's report"],
    ['null', "no scanner's report"],
    ['{"error":{"code":"ENOLOCK","summary":"It needs a lockfile."}}', 'ENOLOCK It needs a lockfile.'],
    ['{"message":"403 Forbidden","error":{"summary":"","detail":""}}', '403 Forbidden'],
    ['{"message":"503 Unavailable","statusCode":503}', '503 Unavailable'],
    ['{"auditReportVersion":3,"vulnerabilities":{}}', 'cannot be read at auditReportVersion'],
    ['{"auditReportVersion":2,"vulnerabilities":{"a":{"via":["b"]}}}', 'none of their advisories'],
    ['{"results":[{"check_id":"x"}]}', 'cannot be read at results.0'],
  ])('is refused: %s', (text, why) => {
    expect(() => readReport(text, 'scan.json')).toThrow(why);
  });
});

describe('deps.audit', () => {
  const files = { 'package.json': '{}', 'package-lock.json': printJson(lockOf(direct('^1.0.0', '1.0.1'))) };
  const report = JSON.stringify(npmAudit('<1.0.1'));

  test("reads the user's file, as PowerShell saves it, before the workspace's", async () => {
    const { run } = await openActions(['deps.audit'], { ...files, 'scan.json': 'stale' });
    const { dir } = new TestRepo(tempDir()).write({ 'scan.json': Buffer.from(`\uFEFF${report}\r\n`, 'utf16le') });
    const { output } = await run('deps.audit', { report: 'scan.json' }, { userFolders: [dir] });
    expect(JSON.parse(output).left[0].reason).toContain('Not confirmed');
    await expect(run('deps.audit', { report: 'scan.json' })).rejects.toThrow('scan.json is not JSON');
    await expect(run('deps.audit', { report: 'gone.json' })).rejects.toThrow('gone.json does not exist');
  });

  test('calls a project clean only if the scan is known to have ended well', async () => {
    const { run, check } = await openActions(['deps.audit'], {
      ...files,
      'empty.json': '{"results":[]}',
      'all-packages.json': JSON.stringify(osv([])).replace(/,"vulnerabilities":.*/, '}]}]}'),
      'found.json': JSON.stringify(osv(UNTIL_1_0_1)),
      'npm.json': '{"auditReportVersion":2,"vulnerabilities":{}}',
    });
    const audit = async (file, code) =>
      JSON.parse((await run('deps.audit', { report: file, exit_code: code })).output).summary;
    for (const file of ['empty.json', 'all-packages.json']) {
      await expect(audit(file, '')).rejects.toThrow('writes the same report when it fails');
      await expect(audit(file, '1')).rejects.toThrow('the scan may have failed');
      expect(await audit(file, '0')).toBe('OSV-Scanner found no vulnerability.');
    }
    await expect(audit('found.json', '127')).rejects.toThrow('exited with 127');
    for (const code of ['', '1']) expect(await audit('found.json', code)).toContain('1 finding left');
    expect(await audit('npm.json', '')).toBe('npm audit found no vulnerability.');
    expect(await check('deps.audit', { exit_code: '$?' })).toEqual([expect.stringContaining('an exit code')]);
  });

  test.each([
    [{ 'yarn.lock': '' }, 'The project uses yarn'],
    [{ 'package-lock.json': '{"lockfileVersion":1}' }, 'the format of npm 6'],
  ])('leaves a project with %j, and does not scan it', async (more, reason) => {
    const { run } = await openActions(['deps.audit'], { ...files, ...more, 'scan.json': report });
    expect((await run('deps.audit', { report: 'scan.json' })).output).toContain(reason);
    await expect(run('deps.audit', {})).rejects.toThrow(reason);
  });
});

describe('deps.bump', () => {
  test('refuses a name or a version that npm would read as something else', async () => {
    const { check } = await openActions(['deps.bump']);
    const problems = await check('deps.bump', { package: '--prefix=/', affected: 'old', to: 'file:../x' });
    expect(problems.map((problem) => problem.split(':')[0])).toEqual(['package', 'affected', 'to']);
  });

  test('changes one range of a manifest, and no other byte', () => {
    const text = '\uFEFF{"peerDependencies": {"lib": "^1.0.0"},\r\n\t"devDependencies": { "lib" : "^1.0.0" }}';
    const edit: any = { request: { section: 'devDependencies' }, now: '^1.0.1' };
    expect(editManifest(text, 'lib', edit)).toBe(text.replace(' : "^1.0.0"', ' : "^1.0.1"'));
  });
});

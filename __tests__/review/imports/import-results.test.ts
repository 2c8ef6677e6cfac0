import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { MAX_IMPORT_BYTES } from '../../../src/review/imports/read-linter-file.js';
import { decodeMemory, encodeMemory } from '../../../src/review/memory/encode-memory.js';
import { runReview } from '../../../src/review/run-review.js';
import { packagePath } from '../../../src/system/index.js';
import { createRepo, linesOf } from '../../support/repo.js';
import { FAKE_TOKEN, answer, planOf, reviewWith } from '../../support/review.js';
import { tempDir } from '../../support/temp-dir.js';

// What ESLint 9.39, ruff 0.17 and Semgrep 1.190 wrote for this change, without the help texts of their rules.
const sample = (name) => packagePath('__tests__', 'review', 'imports', 'samples', name);
function shop(config = '') {
  const repo = createRepo({
    '.review-swarm/config.yaml': config,
    'src/price list.js': 'export function total(a, b) {\n  const old = 1;\n  return a + b;\n}\n',
    'api/run.py': 'import os\n\n\ndef run(command):\n    return command\n',
  });
  repo.commit('Change', {
    'src/price list.js':
      'export function total(a, b) {\n  const old = 1;\n  // eslint-disable-next-line no-unused-vars\n  const kept = 2;\n  if (a == b) return eval(rate);\n  return a + b;\n}\n',
    'api/run.py':
      'import os\nimport subprocess\n\n\ndef run(command):\n    return subprocess.call(comand, shell=True)\n',
  });
  return repo;
}

function saved(content) {
  const path = join(tempDir(), 'lint.json');
  writeFileSync(path, typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content));
  return path;
}
const diagnostic = (path, line, more = {}) => ({
  message: 'Bad',
  location: { path, range: { start: { line } } },
  ...more,
});
const rdjson = (...diagnostics) => saved({ source: { name: 'lint' }, diagnostics });

async function imported(repo, imports, request = {}) {
  const [lens] = (await runReview(await planOf(repo, { lenses: ['maintainability'], imports, ...request }))).lenses;
  const findings = lens.findings.filter(({ rule }) => rule.startsWith('import/'));
  const found = findings.map(({ severity, rule, path, line }) => `${severity} ${rule} ${path}:${line}`);
  return { ...lens, findings, found };
}

const ESLINT = [
  'blocker import/eslint/no-undef src/price list.js:5',
  'concern import/eslint/eqeqeq src/price list.js:5',
];

test.each([
  ['eslint.sarif', ESLINT],
  ['eslint.rdjson', ESLINT],
  ['ruff.sarif', ['concern import/ruff/F821 api/run.py:6']],
  ['ruff.rdjson', ['note import/ruff/F821 api/run.py:6']],
  ['semgrep.sarif', ['concern import/semgrep/shell-true api/run.py:6']],
])('%s gives what lies on changed lines and is not suppressed', async (name, expected) => {
  const { found, verdict } = await imported(shop('imports: { ESLint: blocker }'), [sample(name)]);
  expect([found, verdict]).toEqual([expected, expected === ESLINT ? 'fail' : 'pass']);
});

test('a file that PowerShell saved, with Windows paths, and one with a diagnostic on each line are read too', async () => {
  const text = readFileSync(sample('ruff.sarif'), 'utf8').replaceAll('file:///build', 'file:///D:/a');
  const lines = [diagnostic('.\\api\\run.py', 2, { severity: 2 }), diagnostic('run.py', 6)].map((each) =>
    JSON.stringify(each),
  );
  const files = [saved(Buffer.from(`\uFEFF${text}\r\n`, 'utf16le')), saved(lines.join('\r\n'))];
  expect((await imported(shop(), files)).found).toEqual([
    'concern import/ruff/F821 api/run.py:6',
    'concern import/linter/unnamed api/run.py:6',
    'note import/linter/unnamed api/run.py:2',
  ]);
});

const run = (fields) => ({ runs: [{ tool: { driver: { name: 'lint' } }, ...fields }] });
const crashed = {
  executionSuccessful: false,
  toolConfigurationNotifications: [{ level: 'error', message: { text: 'No parser' } }],
};
function huge() {
  const path = saved('');
  truncateSync(path, MAX_IMPORT_BYTES + 1);
  return path;
}

test.each([
  ['there is no such file', () => 'lint.sarif'],
  ['it is not a file', () => 'src'],
  ['it is larger than 64 MiB', huge],
  ['it is empty', () => saved('\n')],
  ['it is not JSON', () => saved('> eslint .\n{ "runs": [] }')],
  ['neither SARIF 2.1 nor rdjson', () => saved([{ filePath: 'a.js', messages: [] }])],
  ['`runs[0].tool` is missing', () => saved({ runs: [{}] })],
  ['it holds no run', () => saved({ runs: [] })],
  ['lint did not finish.', () => saved(run({}))],
  ['lint did not finish (No parser)', () => saved(run({ results: [], invocations: [crashed] }))],
  ['none of its paths is a file of this repository', () => rdjson(diagnostic('/other/a.js', 1))],
])('the lens is an error, and the other files still count, when %s', async (reason, make) => {
  const lens = await imported(shop(), [make(), sample('ruff.sarif')]);
  expect(lens).toMatchObject({ verdict: 'error', error: expect.stringContaining(reason), findings: [{ line: 6 }] });
});

test('a path that fits two files is an error, and one of a file that is not committed is not', async () => {
  const repo = createRepo({ 'a/index.js': 'a;\n', 'b/index.js': 'b;\n' });
  repo.commit('Change', { 'a/index.js': 'c;\n' });
  expect((await imported(repo, [rdjson(diagnostic('index.js', 1))])).error).toContain('a/index.js, b/index.js');
  expect((await imported(repo, [rdjson(diagnostic(join(repo.dir, 'out/a/index.js'), 1))])).found).toEqual([]);
  repo.write({ 'a/lint.json': readFileSync(rdjson(diagnostic('index.js', 1))) });
  expect((await imported(repo, ['a/lint.json'])).findings).toMatchObject([{ path: 'a/index.js' }]);
});

test('lines that a linter numbered in the merge with the base branch are those of the head', async () => {
  const old = linesOf(10, 'old');
  const repo = createRepo({ 'a.js': old });
  repo.git('checkout', '-qb', 'pr');
  repo.commit('Change', { 'a.js': `${old}bad();\n` });
  repo.git('checkout', '-q', 'main');
  repo.commit('Meanwhile', { 'a.js': linesOf(11, 'newer') + old });
  repo.git('checkout', '-q', '--detach');
  repo.git('merge', '--no-edit', 'pr');
  const file = rdjson(diagnostic('a.js', 22), diagnostic('a.js', 11, { message: 'In the base' }));
  const { findings } = await imported(repo, [file], { target: { kind: 'local', base: 'main', head: 'pr' } });
  expect(findings).toMatchObject([{ line: 11, quote: 'bad();', title: 'Bad' }]);
});

test('many results of one rule are folded, and a secret in a message is masked', async () => {
  const repo = createRepo();
  repo.commit('Change', { 'a.js': linesOf(50, 'line') });
  const message = `${'x'.repeat(140)} ${FAKE_TOKEN}`;
  const all = Array.from({ length: 50 }, (_, i) => diagnostic('a.js', i + 1, { message }));
  const { findings } = await imported(repo, [rdjson(...all)]);
  expect([findings.length, findings[9].title]).toEqual([10, '41 more results of the same rule']);
  expect(JSON.stringify(findings)).not.toContain(FAKE_TOKEN.slice(0, 10));
});

test('a waiver for one path hides no result that is folded with it', async () => {
  const config = 'imports: { lint: blocker }\nwaivers: [{ rule: import/lint, paths: [a.js], reason: Old }]';
  const repo = createRepo({ '.review-swarm/config.yaml': config });
  repo.commit('Change', { 'a.js': linesOf(12, 'line'), 'b.js': 'b;\n' });
  const all = [...Array.from({ length: 12 }, (_, i) => diagnostic('a.js', i + 1)), diagnostic('b.js', 1)];
  expect((await imported(repo, [rdjson(...all)])).found[0]).toBe('blocker import/lint/unnamed b.js:1');
});

test('a run with no files keeps what they showed on the same commits, and only there', async () => {
  const repo = shop('imports: { eslint: blocker }');
  const earlier = new Map();
  const memory = {
    earlier,
    dismissals: [],
    keep: (lens, kept) => earlier.set(lens, decodeMemory(encodeMemory(kept, 9000))),
  };
  await imported(repo, [sample('eslint.sarif'), 'lost.sarif'], { memory });
  expect(await imported(repo, [], { memory })).toMatchObject({
    found: ESLINT,
    error: expect.stringContaining('lost.sarif'),
  });
  repo.commit('More', { 'b.txt': 'b\n' });
  expect(await imported(repo, [], { memory })).toMatchObject({ verdict: 'pass', fixed: [] });
});

test("every lens's model gets them as leads", async () => {
  const { requests } = await reviewWith(shop(), [answer()], { imports: [sample('semgrep.sarif')] });
  expect(requests[0].text).toContain('import/semgrep/shell-true, at api/run.py:6: The command runs in a shell.');
});

test.each([
  [1, []],
  [2, ['concern import/lint/unnamed api/run.py:2']],
])('a result on an old line that ends in column %i of an added one', async (column, expected) => {
  const range = { start: { line: 1, column: 10 }, end: { line: 2, column } };
  const region = { startLine: 1, startColumn: 10, endLine: 2, endColumn: column };
  const locations = [{ physicalLocation: { artifactLocation: { uri: 'api/run.py' }, region } }];
  const results = [{ level: 'error', message: { text: 'Bad' }, locations }];
  const repo = shop();
  for (const file of [
    rdjson({ message: 'Bad', location: { path: 'api/run.py', range } }),
    saved({ runs: [{ tool: { driver: { name: 'lint' } }, results }] }),
  ])
    expect((await imported(repo, [file])).found).toEqual(expected);
});

test('a finding does not say its title twice', async () => {
  const file = rdjson(diagnostic('api/run.py', 6, { message: 'It runs in a shell. Pass a list.' }));
  expect((await imported(shop(), [file])).findings).toMatchObject([
    { title: 'It runs in a shell.', body: 'Pass a list.\n\nlint reports this as an error.' },
  ]);
});

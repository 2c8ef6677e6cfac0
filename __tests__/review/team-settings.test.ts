import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { aggregateReports } from '../../src/review/aggregate/aggregate-reports.js';
import { parseReport } from '../../src/review/aggregate/parse-report.js';
import { readExpected } from '../../src/review/aggregate/read-expected.js';
import { runReplay } from '../../src/review/replay.js';
import { runReview } from '../../src/review/run-review.js';
import { settleFinding } from '../../src/review/verdict.js';
import { findClone } from '../../src/git/clone.js';
import { createHost, createRepo, linesOf } from '../support/repo.js';
import { answer, blocker, planOf, reviewWith } from '../support/review.js';
import { cleanEnv } from '../support/temp-dir.js';

const CONFIG = '.review-swarm/config.yaml';
const LENS = '.review-swarm/lenses/db.md';
const NO_CONSOLE = String.raw`patterns: { name: no-console, paths: src, match: 'console\.log\(', message: Use the logger, severity: blocker }`;

function changed(base, head) {
  const repo = createRepo({ 'README.md': '# Test\n', ...base });
  repo.commit('Change', head);
  return repo;
}
const review = async (repo, request = {}) => runReview(await planOf(repo, request));
const structure = async (base, head) => (await review(changed(base, head), { lenses: ['structure'] })).lenses[0];
const places = ({ findings }, rule) =>
  findings.filter((each) => each.rule === rule).map(({ path, line, severity }) => `${severity} ${path}:${line}`);

describe('patterns', () => {
  test('match added lines in their paths, with an id that survives a move', async () => {
    const base = { [CONFIG]: NO_CONSOLE, 'src/a.js': 'console.log(0);\n' };
    const [first, moved] = await Promise.all(
      ['', 'start();\n'].map((top) =>
        structure(base, { 'src/a.js': `${top}console.log(0);\nconsole.log(1);\n`, 'b.js': 'console.log(2);\n' }),
      ),
    );
    expect(first).toMatchObject({ verdict: 'fail', probes: expect.arrayContaining(['team/no-console']) });
    expect(first.findings).toMatchObject([
      { rule: 'team/no-console', title: 'Use the logger', path: 'src/a.js', line: 2 },
    ]);
    expect(moved.findings).toMatchObject([{ id: first.findings[0].id, line: 3 }]);
  });

  test('match the end of a CRLF line, and what a rename adds', async () => {
    const config = "patterns: { name: end, match: '^debugger;$', message: m }";
    const lens = await structure(
      { [CONFIG]: config, 'old.js': `debugger;\n${linesOf(20, 'a')}` },
      { 'a.js': '\uFEFFdebugger;\r\n', 'old.js': null, 'new.js': `debugger;\n${linesOf(20, 'a')}debugger;\n` },
    );
    expect(places(lens, 'team/end')).toEqual(['concern a.js:1', 'concern new.js:22']);
  });

  test('that block do not pass a text file that is too large to read', async () => {
    const huge = `console.log(1)\n${'x'.repeat(12_000_000)}`;
    const lens = await structure({ [CONFIG]: NO_CONSOLE }, { 'src/a.txt': huge, 'src/a.png': huge });
    expect(lens).toMatchObject({ verdict: 'error', error: expect.stringContaining('did not apply to src/a.txt:') });
  });

  test('finish on what would keep a backtracking matcher for ever', async () => {
    const config = `patterns:
  - { name: line, match: '(a+)+$', message: m }
  - { name: node, query: '((identifier) @name (#match? @name "^(a+)+$"))', message: m }`;
    const lens = await structure({ [CONFIG]: config }, { 'a.js': `${'a'.repeat(200)}b;\naaa\n` });
    expect([places(lens, 'team/line'), places(lens, 'team/node')]).toEqual([['concern a.js:2'], ['concern a.js:2']]);
  });

  test('a query finds code and not comments, on the added lines of a node', async () => {
    const query = '((call function: (identifier) @_name) @call (#eq? @_name "run") (#not-match? @call "safe"))';
    const lens = await structure(
      {
        [CONFIG]: `patterns: { name: q, paths: ['*.py', '*.js'], query: '${query}', message: m }`,
        'a.py': 'run(0)\nrun(\n  1,\n)\n',
      },
      { 'a.py': 'run(0)\nrun(\n  1,\n  2,\n)\n# run(3)\nrun(safe)\n', 'b.js': 'run(4);\n' },
    );
    expect(places(lens, 'team/q')).toEqual(['concern a.py:4']);
    expect(lens.notices).toEqual([expect.stringContaining('team/q did not apply to b.js')]);
  });

  test('are folded, and a waiver for one folder hides no finding in another', async () => {
    const waiver = 'waivers: { rule: team/no-console, paths: src/legacy, until: 2999-01-01, reason: Goes with v1 }';
    const logs = Array.from({ length: 500 }, (_, i) => `console.log(${i});\n`).join('');
    const lens = await structure(
      { [CONFIG]: `${NO_CONSOLE}\n${waiver}` },
      { 'src/legacy/a.js': logs, 'src/new.js': 'console.log(1);\n' },
    );
    const [open, ...waived] = lens.findings.filter(({ rule }) => rule === 'team/no-console');
    expect(open).toMatchObject({ severity: 'blocker', path: 'src/new.js' });
    expect(waived.map(({ settled }) => settled.reason)).toEqual(Array(10).fill('Goes with v1 (until 2999-01-01)'));
    expect(waived.at(-1).title).toBe('Use the logger (491 more places)');
  });

  test('are tried on history with --config', async () => {
    const repo = changed({}, { 'src/a.js': 'console.log(1);\n' }).write({ 'try.yaml': NO_CONSOLE });
    const place = { cwd: repo.dir, startDir: repo.dir, env: cleanEnv(), signal: new AbortController().signal };
    const report = await runReplay({ last: 5, config: 'try.yaml', rule: ['team/no-console'] }, place, () => {});
    expect(report.rules).toEqual([{ rule: 'team/no-console', changes: 1, blocker: 1, concern: 0, note: 0 }]);
  });
});

test("a rule's paths hold where one finding speaks for several files", async () => {
  const base = {
    [CONFIG]: 'rules: { structure/duplicate: { severity: blocker, paths: src } }',
    'a.ts': linesOf(40, 'a'),
    'b.ts': linesOf(15, 'b'),
  };
  const lens = await structure(base, {
    'legacy/a.ts': `${linesOf(40, 'a')}${linesOf(60, 'c')}`,
    'src/b.ts': `${linesOf(15, 'b')}${linesOf(60, 'd')}`,
  });
  expect(places(lens, 'structure/duplicate')).toEqual(['blocker src/b.ts:1']);
});

test.each([
  [{ rule: 'import/eslint' }, 'import/eslint/@typescript-eslint/no-var', true],
  [{ rule: 'import/ESLint/no-var' }, 'import/eslint/no-var', true],
  [{ rule: 'import/eslint/no-var' }, 'import/eslint/no-var-requires', false],
  [{ rule: 'import/es' }, 'import/eslint/no-var', false],
  [{ rule: 'db/model', paths: ['src'] }, 'db/model', true],
  [{ rule: 'db/model', paths: ['lib'] }, 'db/model', false],
  [{ id: 'aaaaaaaa' }, 'db/model', true],
  [{ id: 'bbbbbbbb', rule: 'db/model' }, 'db/model', false],
])('the waiver %j and a finding of %s', (waiver, rule, isWaived) => {
  const finding: any = { id: 'aaaaaaaa', rule, path: 'src/a.ts', severity: 'blocker' };
  expect(settleFinding(finding, [{ ...waiver, reason: 'r' }], []).severity).toBe(isWaived ? 'note' : 'blocker');
});

describe('a lens', () => {
  const lensFile = (keys) => ({ [LENS]: `---\n${keys}\n---\nLook at migrations.` });

  test('whose paths match nothing passes with no key, and no work is left to it', async () => {
    const repo = changed(lensFile('paths: db'), { 'a.ts': 'export const a = 1;\n' });
    const alone = await review(repo, { lenses: ['db'], requireModel: true });
    expect(alone.lenses).toMatchObject([
      { verdict: 'pass', notNeeded: true, summary: expect.stringContaining('`db`') },
    ]);
    const { report, requests } = await reviewWith(repo, [answer()], { lenses: undefined });
    expect(report).toMatchObject({ verdict: 'passed', complete: true });
    expect(requests.filter(({ text }) => text.includes('Look at migrations'))).toEqual([]);
  });

  test("whose paths match nothing still runs the team's patterns and linters, and sees a gate edit", async () => {
    const limited = (name) => ({ [`.review-swarm/lenses/${name}.md`]: '---\npaths: db\n---\n' });
    const base = { [CONFIG]: NO_CONSOLE, ...limited('structure'), ...limited('maintainability') };
    const repo = changed(base, { [CONFIG]: 'enforce: false\n', 'src/a.js': `console.log(1);\n${linesOf(2000, 'a')}` });
    const [maintainability, , structure] = (await review(repo, { imports: ['none.sarif'] })).lenses;
    expect(maintainability).toMatchObject({ verdict: 'error', error: expect.stringContaining('none.sarif') });
    expect(structure.findings.map(({ rule }) => rule)).toEqual(['team/no-console', 'structure/gate-edit']);
    expect([maintainability.notNeeded, structure.notNeeded]).toEqual([undefined, undefined]);
  });

  test('runs for a file that moves out of its paths', async () => {
    const repo = changed(
      { ...lensFile('paths: db'), 'db/a.sql': 'select 1;\n' },
      { 'db/a.sql': null, 'a.sql': 'select 1;\n' },
    );
    await expect(planOf(repo, { lenses: ['db'], requireModel: true })).rejects.toThrow('No API key');
  });

  test('is capped before any challenge, probes included', async () => {
    const base = { [CONFIG]: NO_CONSOLE, '.review-swarm/lenses/structure.md': '---\nmaxSeverity: concern\n---\n' };
    const repo = changed(base, { 'src/a.js': 'console.log(1);\ndropEverything();\n' });
    const { lens, challenges } = await reviewWith(repo, [
      answer(blocker({ path: 'src/a.js', quote: 'dropEverything();' })),
    ]);
    expect(lens).toMatchObject({ verdict: 'pass', findings: [{ severity: 'concern' }, { severity: 'concern' }] });
    expect(challenges).toEqual([]);
  });

  test('can be tried from a file, which is never the gate', async () => {
    const repo = changed({}, { 'a.sql': 'drop table a;\n' }).write(lensFile('description: d'));
    const lenses = ['maintainability', 'history', 'structure', join(repo.dir, LENS)];
    const { report, requests } = await reviewWith(repo, [answer()], { lenses });
    expect(report).toMatchObject({ verdict: 'passed', complete: false, basis: { settings: null } });
    expect(requests.filter(({ text }) => text.includes('the db lens\n\nLook at migrations'))).toHaveLength(1);
  });

  test('that needs a model is left out on a laptop with no key, and nowhere else', async () => {
    const repo = changed({ ...lensFile(''), [CONFIG]: 'models: { db: openai, history: openai }' }, { 'a.txt': 'a\n' });
    const report = await review(repo);
    expect(report).toMatchObject({ verdict: 'passed', complete: false, lenses: { length: 3 } });
    expect(report.notices.join()).toContain('Left out, for want of a model: db.');
    for (const request of [{ requireModel: true }, { env: { CI: 'true' } }, { lenses: ['structure', 'db'] }]) {
      await expect(planOf(repo, request)).rejects.toThrow('OPENAI_API_KEY');
    }
  });

  test('is not left out if no other would run', async () => {
    const report = await review(changed({ [CONFIG]: 'lenses: security' }, { 'a.txt': 'a\n' }));
    expect(report.verdict).toBe('error');
  });
});

test('an edit to an extended file, or to a lens beside it, is a gate edit', async () => {
  const base = { [CONFIG]: 'extends: ./ci (new)/a.yaml', 'ci (new)/a.yaml': 'ignore: ci*\n' };
  const lens = await structure(base, {
    'ci (new)/a.yaml': 'enforce: false\n',
    'ci (new)/lenses/history.md': '---\nmaxSeverity: note\npaths: a\n---\n',
    'ci (new)/other.yaml': 'a: b\n',
  });
  expect(lens.findings).toMatchObject([
    { title: "The change edits a file that the review's config extends", body: expect.stringContaining('a trial') },
    { body: expect.stringContaining("runs the lens only for `a`, caps the lens's findings at `note`") },
  ]);
});

test('aggregate refuses a result from before the shared config changed, and not one from before it only moved', async () => {
  const host = createHost();
  const shared = host.create('acme/shared', { 'a.yaml': 'lenses: structure' });
  const shop = host.create('acme/shop', { [CONFIG]: 'extends: acme/shared/a.yaml@main' });
  shop.commit('Change', { 'a.txt': 'a\n' });
  shop.git('remote', 'add', 'origin', shop.url);
  const file = parseReport('report.json', JSON.stringify(await review(shop)));
  const [env, { signal }] = [cleanEnv(), new AbortController()];
  const target = { kind: 'local', base: 'HEAD~1', head: 'HEAD' } as const;
  const joined = async () =>
    aggregateReports(
      [file],
      await readExpected({ clone: await findClone(shop.dir, env, signal), target, env, signal }),
    );
  const commit = shared.commit('Explain', { 'README.md': 'a\n' });
  expect(await joined()).toMatchObject({ verdict: 'passed', extends: [{ commit }] });
  shared.commit('Tighten', { 'a.yaml': `lenses: structure\n${NO_CONSOLE}` });
  expect((await joined()).lenses).toMatchObject([{ error: expect.stringContaining('which has since moved') }]);
});

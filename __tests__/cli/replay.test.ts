import { expect, test } from '@jest/globals';
import { callCli } from '../support/in-process.js';
import { createRepo, linesOf } from '../support/repo.js';

const retry = { 'pay.js': linesOf(6, 'retry') };
const repo = createRepo({ 'pay.js': '' });
const original = repo.commit('Retry charges', retry);
repo.commit(`Revert "Retry charges"\n\nThis reverts commit ${original}.\n\nIt billed twice.`, { 'pay.js': '' });
repo.branch('again').commit('Be sturdier', retry);
repo.git('checkout', '--quiet', 'main');
repo.commit('Send receipts', { 'mail.js': 'try {\n  send(receipt);\n} catch {}\n' });
repo.git('merge', '--no-ff', '-m', 'Merge pull request #9 from again', 'again');

const replay = (...args) => callCli(['replay', ...args], { cwd: repo.dir });

test('each change is judged by the history before it, and a merge by its branch', async () => {
  const { code, stdout } = await replay('--format', 'json');
  const { changes, totals, rules } = JSON.parse(stdout);
  expect(changes.map(({ subject, verdict }) => [subject, verdict])).toEqual([
    ['Retry charges', 'passed'],
    ['Revert "Retry charges"', 'passed'],
    ['Send receipts', 'passed'],
    ['Merge pull request #9 from again', 'failed'],
  ]);
  expect(totals).toMatchObject({ changes: 4, blocked: 1, errors: 0 });
  expect(rules).toContainEqual({
    rule: 'maintainability/swallowed-error',
    changes: 1,
    blocker: 0,
    concern: 1,
    note: 0,
  });
  expect(code).toBe(0);
});

test('the text shows what would have been blocked and how often each rule fires', async () => {
  const { stdout, stderr } = await replay('--last', '2');
  expect(stdout).toMatch(/Merge pull request #9[^]*It billed twice[^]*reintroduces-revert +1 +1 +· +·/);
  expect(stdout).toContain('1 would have been blocked (50.0%)');
  expect(stdout).not.toContain('send(receipt)');
  expect(stderr).toBe('0/2\n1/2\n');
});

test('--rule lists every finding of that rule alone', async () => {
  const { stdout } = await replay('--rule', 'maintainability/swallowed-error');
  expect(stdout).toContain('send(receipt)');
  expect(stdout).not.toContain('history/');
});

test.each([
  [['--last', '0'], 'whole number'],
  [['--rule', 'file-size'], 'Did you mean "structure/file-size"'],
  [['--base', 'mian'], 'Did you mean "main"'],
])('%j is exit 2', async (args, message) => {
  expect(await replay(...args)).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
});

test("a mirror is replayed from its own head, not from its source's stale remote branch", async () => {
  const mirror = repo.clone('--mirror');
  mirror.git('update-ref', 'refs/remotes/origin/main', original);
  const { stdout } = await callCli(['replay', '--last', '1', '--format', 'json'], { cwd: mirror.dir });
  expect(JSON.parse(stdout).tip).toBe(repo.git('rev-parse', 'main'));
});

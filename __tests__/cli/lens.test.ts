import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { callCli, lens } from '../support/in-process.js';
import { createRepo, linesOf } from '../support/repo.js';
import { answer, modelServer } from '../support/review.js';
import { runCli } from '../support/run-bundle.js';
import { tempDir } from '../support/temp-dir.js';
import { sampledTest, slowTest } from '../support/tiers.js';

const repo = createRepo();
repo.pull(5, 'From a fork', { 'fork.js': 'fork();\n' });
repo.git('branch', 'unrelated', repo.git('commit-tree', '-m', 'Apart', 'HEAD^{tree}'));
repo.branch('work').commit('Add a table', { 'table.js': linesOf(40) });
const pathsOf = ({ report }) => report.change.files.map(({ path }) => path);

test('with no key, the probes review and the report says what went unchecked', async () => {
  const { code, stdout, stderr } = await runCli(['lens'], { cwd: repo.dir });
  expect(code).toBe(0);
  expect(stdout.match(/\w+ lens — PASS/g)).toHaveLength(3);
  expect(stdout).toContain('ANTHROPIC_API_KEY');
  expect(stdout).toMatch(/\n🎯 review-swarm: PASSED \(M:pass H:pass S:pass\) · probes only\n$/);
  expect(stdout + stderr).not.toContain('\x1b');
});

slowTest('--config and --out are relative to where the command was typed, and a blocker is exit 1', async () => {
  const here = createRepo({ 'strict.yaml': 'rules: { structure/file-size: { severity: blocker, maxLines: 20 } }' }).dir;
  const args = ['lens', '-C', repo.dir, '--config', 'strict.yaml', '--out', 'out', '--format', 'json'];
  const { code, stdout } = await runCli(args, { cwd: here });
  const written = (name) => readFileSync(join(here, 'out', name), 'utf8');
  expect(code).toBe(1);
  expect(readdirSync(join(here, 'out'))).toEqual([
    'history.md',
    'maintainability.md',
    'report.html',
    'report.json',
    'structure.md',
  ]);
  expect(written('report.json')).toBe(stdout);
  expect(written('structure.md')).toMatch(/structure lens — FAIL[^]*### Blockers[^]*\nREVIEW_FAILED\n$/);

  writeFileSync(join(here, 'out', 'notes.md'), 'Mine\n');
  expect((await callCli([...args, '--base', 'nope'], { cwd: here })).code).toBe(2);
  expect(readdirSync(join(here, 'out'))).toEqual(['notes.md']);
});

slowTest('the work in progress, what is staged, and a range are different changes', async () => {
  const clone = repo.clone();
  clone.write({ 'staged.js': 'a();\n' }).git('add', '.');
  clone.write({ 'untracked.js': 'b();\n' });
  expect(pathsOf(await lens(clone, ['--base', 'origin/main']))).toEqual(['staged.js', 'table.js', 'untracked.js']);
  expect(pathsOf(await lens(clone, ['--staged']))).toEqual(['staged.js']);
  expect(pathsOf(await lens(clone, ['--base', 'HEAD~1', '--head', 'HEAD']))).toEqual(['table.js']);
});

test('where origin is not GitHub, --pr uses git alone and says so', async () => {
  const result = await lens(repo.clone(), ['--pr', '5']);
  expect(pathsOf(result)).toEqual(['fork.js']);
  expect(result.report.notices.join()).toContain('description of pull request #5 was not read');
});

sampledTest.each([
  ['an unknown flag', ['--bsae', 'main'], /unknown option '--bsae'.*Did you mean --base/s],
  ['an unknown format', ['--format', 'xml'], /text, markdown, json/],
  ['an empty base', ['--base', ''], /--base.*empty/],
  ['a mistyped base', ['--base', 'mian'], /Did you mean "main"/],
  ['no merge base', ['--base', 'unrelated'], /no commit in common/],
  ['an unknown lens', ['--lens', 'histroy'], /Did you mean "history"/],
  ['no lens', ['--lens', ','], /checks nothing/],
  ['an unknown provider', ['--model', 'antropic'], /Did you mean "anthropic"/],
  ['a missing key', ['--model', 'history=openai'], /needs OPENAI_API_KEY/],
  ['a missing program', ['--model', 'command:./nothing'], /does not exist/],
  ['a missing config', ['--config', 'nothing.yaml'], /nothing\.yaml/],
  ['a missing folder', ['-C', 'nowhere'], /no folder/],
  ['a folder that is no repository', ['-C', tempDir()], /not in a git repository.*-C DIR/],
  ['a missing pull request', ['--pr', '68'], /#68.*review-swarm-test-.*--repo OWNER\/NAME.*--base REF/s],
  ['a pull request that is no number', ['--pr', 'abc'], /not a pull request/],
  ['flags that contradict', ['--pr', '5', '--staged'], /cannot be used with/],
  ['--repo alone', ['--repo', 'acme/shop'], /--pr N/],
  ['--post with no pull request', ['--post'], /--post needs a pull request/],
  ['a file as --out', ['--out', 'table.js'], /Cannot write the reports/],
])('%s is exit 2 with the cause, before any model call', async (_, args, message) => {
  const model = await modelServer(() => answer());
  const { code, stdout, stderr } = await callCli(['lens', ...args], { cwd: repo.dir, env: model.env.anthropic });
  expect({ code, stdout, requests: model.requests }).toEqual({ code: 2, stdout: '', requests: [] });
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test('no command is exit 2, and --help is exit 0', async () => {
  expect((await runCli([])).code).toBe(2);
  expect(await callCli(['lens', '--help'])).toMatchObject({ code: 0, stdout: expect.stringContaining('--staged') });
});

slowTest('an interrupt ends the calls and is exit 130, with no report', async () => {
  const model = await modelServer(() => {
    if (model.requests.length === 1) running.child.kill('SIGINT');
    return { delay: Infinity };
  });
  const running = runCli(['lens'], { cwd: repo.dir, env: model.env.anthropic });
  expect(await running).toMatchObject({ code: 130, stdout: '', stderr: expect.stringContaining('cancelled') });
});

test('any program can be the model', async () => {
  const script = `#!/bin/sh\ngrep -c 'export const' >/dev/null && echo "{\\"summary\\":\\"$REVIEW_SWARM_LENS\\",\\"findings\\":[]}"\n`;
  const program = join(createRepo({ model: { executable: script } }).dir, 'model');
  const { report } = await lens(repo, ['--model', `command:${program}`]);
  expect(report.lenses.map(({ summary }) => summary)).toEqual(['maintainability', 'history', 'structure']);
});

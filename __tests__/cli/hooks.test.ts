import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { MAX_MESSAGE_BYTES, readMessageFile } from '../../src/git/message-file.js';
import { review } from '../../src/index.js';
import { lens } from '../support/in-process.js';
import { TestRepo, createRepo } from '../support/repo.js';
import { CACHED, PLAIN, revertedCache } from '../support/reverted-cache.js';
import { FAKE_TOKEN, answer, modelServer } from '../support/review.js';
import { bundleDir, projectRoot, run } from '../support/run-bundle.js';
import { cleanEnv, tempDir } from '../support/temp-dir.js';
import { slowTest } from '../support/tiers.js';

const fileOf = (content) => join(new TestRepo(tempDir()).write({ message: content }).dir, 'message');
const severities = (report) => report.lenses.flatMap(({ findings }) => findings.map(({ severity }) => severity));

describe('a message file', () => {
  const { dir } = createRepo();
  const read = (file, { env = {}, settings = [] } = {}) => {
    const variables = settings.flatMap(([key, value], i) => [
      [`GIT_CONFIG_KEY_${i}`, key],
      [`GIT_CONFIG_VALUE_${i}`, value],
    ]);
    const all = cleanEnv({ ...env, ...Object.fromEntries(variables), GIT_CONFIG_COUNT: `${settings.length}` });
    return readMessageFile(file, { cwd: dir, env: all, signal: new AbortController().signal });
  };
  const CUT = '------------------------ >8 ------------------------';

  test.each([
    ['comments', '\nCafé  \n# hint\n\n\n\nBody\n#\n', {}, 'Café\n\nBody'],
    ['a byte order mark and CRLF', '\ufeff# hint\r\nCafé\r\n\r\nBody\r\n', {}, 'Café\n\nBody'],
    ['UTF-16', Buffer.from(`\ufeffCafé\r\n# ${CUT}\r\n+diff\r\n`, 'utf16le'), {}, 'Café'],
    [
      'a long diff in another encoding',
      Buffer.concat([Buffer.from(`Café\n# ${CUT}\n`), Buffer.alloc(MAX_MESSAGE_BYTES, 0xe9)]),
      {},
      'Café',
    ],
    ['core.commentChar', `#12 Café\n; hint\n; ${CUT}\n+diff`, { settings: [['core.commentChar', ';']] }, '#12 Café'],
    ['core.commentString', '#12 Café\n// hint\n', { settings: [['core.commentString', '//']] }, '#12 Café'],
    [
      'a character that git chose',
      '#12 Café\n; hint\n;\n; more\n',
      { settings: [['core.commentChar', 'auto']] },
      '#12 Café',
    ],
    ['no editor', '#12 Café\n', { env: { GIT_EDITOR: ':' } }, '#12 Café'],
    [
      'commit.cleanup=strip',
      'Café\n# hint',
      { env: { GIT_EDITOR: ':' }, settings: [['commit.cleanup', 'strip']] },
      'Café',
    ],
    [
      'commit.cleanup=scissors',
      `#12 Café\n# ${CUT}\n# hint`,
      { settings: [['commit.cleanup', 'scissors']] },
      '#12 Café',
    ],
  ])('is read as git reads it: %s', async (_name, content, options, message) => {
    expect(await read(fileOf(content), options)).toBe(message);
  });

  test('that is missing or too long is refused', async () => {
    await expect(read(join(dir, 'Fix it'))).rejects.toThrow(/no such file.*path of a file/);
    await expect(read(fileOf('a'.repeat(MAX_MESSAGE_BYTES + 1)))).rejects.toThrow('is over 1 MiB');
  });
});

describe('the message of uncommitted work', () => {
  const { repo, revert } = revertedCache();
  repo.write({ 'load.js': CACHED }).git('add', '.');
  const staged = (text) => lens(repo, ['--staged', '--lens', 'history', '--message', fileOf(text)]);

  test('acknowledges a re-land, but not from a comment', async () => {
    expect((await staged(`Speed up\n# Re-lands ${revert}\n`)).code).toBe(1);
    const { code, report } = await staged(`Speed up\n\nSafe since ${revert}.\n`);
    expect([code, severities(report)]).toEqual([0, ['note']]);
  });

  test('is an option of the library, and reaches the model masked', async () => {
    const server = await modelServer(() => answer());
    const options = { cwd: repo.dir, lenses: ['history'], env: cleanEnv(server.env.anthropic) };
    const report = await review({ ...options, message: `Re-land the cache\n\nUses ${FAKE_TOKEN}` });
    expect(report.verdict).toBe('passed');
    expect(server.requests[0].text).toContain('Re-land the cache');
    expect(server.requests[0].text).not.toMatch(new RegExp(`${FAKE_TOKEN}|it has no message`));
    await expect(review({ ...options, head: 'HEAD', message: 'A' })).rejects.toThrow('not committed yet');
  });

  test('is not read if there is no such work, and the report says so', async () => {
    const { report } = await lens(createRepo(), ['--staged', '--message', fileOf('Reword')]);
    expect(report.notices).toContainEqual(expect.stringContaining('message was not read'));
  });
});

test('the staged work of a first commit is reviewed', async () => {
  const repo = new TestRepo(tempDir()).write({ 'a.js': `const token = '${FAKE_TOKEN}';\n` });
  repo.gitAll(['init', '--quiet'], ['add', '.']);
  const { code, report } = await lens(repo, ['--staged']);
  expect([code, report.lenses[0].findings[0].rule]).toEqual([1, 'maintainability/secret']);
});

test('--fail-on concern changes only the exit code, and passes over a waived concern', async () => {
  const repo = createRepo().write({ 'a.js': 'try {\n  go();\n} catch (error) {}\n' });
  const args = ['--lens', 'maintainability', '--fail-on'];
  const [usual, strict] = await Promise.all(['blocker', 'concern'].map((severity) => lens(repo, [...args, severity])));
  expect([usual.code, strict.code]).toEqual([0, 1]);
  expect(strict.report).toMatchObject({ verdict: 'passed', line: usual.report.line });
  expect(strict.stderr).toContain('The exit code is 1, because 1 concern stands');
  const config = fileOf(`waivers: [{ id: '${usual.report.lenses[0].findings[0].id}', reason: Known }]`);
  expect((await lens(repo, [...args, 'concern', '--config', config])).code).toBe(0);
});

describe('in a real hook', () => {
  const programs = () =>
    new TestRepo(tempDir()).write({
      'review-swarm': { executable: `#!/bin/sh\nexec "${process.execPath}" "${bundleDir()}/cli.js" "$@"\n` },
    }).dir;
  const hooked = () => {
    const { repo } = revertedCache();
    const hook = /^#!\/bin\/sh\n# \.git\/hooks\/commit-msg\n.*\n/m.exec(
      readFileSync(join(projectRoot, 'docs/hooks-and-agents.md'), 'utf8'),
    )[0];
    repo.write({ '.git/hooks/commit-msg': { executable: hook } });
    const env = { PATH: `${programs()}:${process.env.PATH}` };
    const git = async (cwd, ...args) =>
      (await run('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.invalid', ...args], { cwd, env })).code;
    return { repo, git };
  };

  slowTest("the manual's hook stops a silent re-land in a linked worktree, with -a and with --amend", async () => {
    const { repo, git } = hooked();
    const linked = new TestRepo(join(tempDir(), 'linked'));
    repo.git('worktree', 'add', '--quiet', linked.dir);
    linked.write({ 'load.js': CACHED });
    expect(await git(linked.dir, 'commit', '-am', 'Speed up')).toBe(1);
    expect(await git(linked.dir, 'commit', '--amend', '-am', 'Speed up')).toBe(1);
    expect(await git(linked.dir, 'commit', '-am', 'Speed up', '-m', '#1 re-lands the cache')).toBe(0);
  });

  slowTest('a merge answers for what is not on the default branch, and only for that', async () => {
    const { repo, git } = hooked();
    const commit = (files) => repo.write(files).gitAll(['add', '.'], ['commit', '--no-verify', '-m', 'Work']);
    repo.gitAll(['branch', 'mine'], ['branch', 'leaky']);
    commit({ 'load.js': CACHED });
    repo.git('checkout', 'leaky');
    commit({ 'key.js': `const token = '${FAKE_TOKEN}';\n` });
    repo.git('checkout', 'mine');
    commit({ 'load.js': `// Rows.\n${PLAIN}` });
    expect(await git(repo.dir, 'merge', '--no-edit', 'main')).toBe(0);
    expect(await git(repo.dir, 'merge', '--no-edit', 'leaky')).toBe(1);
  });

  test.each([
    ['review-swarm', [], {}, 'lens --staged --model none --partial --fail-on concern'],
    [
      'review-swarm-commit-msg',
      ['a file'],
      {},
      'lens --staged --model none --partial --fail-on concern --message a file',
    ],
    [
      'review-swarm-pre-push',
      [],
      { PRE_COMMIT_TO_REF: 'abc' },
      'lens --head abc --model none --partial --fail-on concern',
    ],
  ])("pre-commit's %s keeps the user's arguments apart from its own", async (id, files, env, called) => {
    const { entry } = parse(readFileSync(join(projectRoot, '.pre-commit-hooks.yaml'), 'utf8')).find(
      (hook) => hook.id === id,
    );
    const { dir } = new TestRepo(tempDir()).write({ 'review-swarm': { executable: '#!/bin/sh\necho "$@"\n' } });
    const args = ['-c', `${entry} "$@"`, 'sh', '--fail-on', 'concern', ...files];
    expect((await run('sh', args, { env: { ...env, PATH: `${dir}:${process.env.PATH}` } })).stdout).toBe(`${called}\n`);
  });
});

import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { HTML_TEXT, MORE_HTML, browserTest, expectAccessible, expectInertPage } from '../../support/browser.js';
import { expectNoSideScroll, openPage } from '../../support/browser.js';
import { command, driveProject } from '../../support/drive.js';
import { callCli } from '../../support/in-process.js';
import { createRepo, linesOf } from '../../support/repo.js';
import { FAKE_TOKEN, UPHELD, answer, blocker, isChallenge, modelServer } from '../../support/review.js';
import { runCli } from '../../support/run-bundle.js';
import { tempDir } from '../../support/temp-dir.js';

const textOf = (html) => html.replace(/<[^>]+>/g, '');

/** A branch that brings back what was reverted. */
function relanded(message, files, base = {}) {
  const repo = createRepo({ 'table.js': 'start();\n', ...base });
  const table = { 'table.js': `start();\n${linesOf(8)}` };
  const original = repo.commit(message, table);
  repo.commit(`Revert "${message}"\n\nThis reverts commit ${original}.\n\nIt broke.`, { 'table.js': 'start();\n' });
  repo.branch('work').commit(`Try ${message.split(' ').at(-1)}`, { ...table, ...files });
  return repo;
}

test('no secret in the diff, its context or a cited commit reaches the page, and report.json has no diff', async () => {
  const own = 'a-key-that-only-the-environment-knows';
  const base = { '.env': 'DB_PASSWORD=old-hunter2\nPORT=1\n', 'keys.js': `use('${FAKE_TOKEN}');\n` };
  const files = {
    '.env': null,
    'settings.txt': base['.env'],
    '.env.local': 'SESSION=new-hunter3\n',
    'keys.js': `${base['keys.js']}use('${own}');\n`,
    'plain.js': 'nothingToSay();\n',
  };
  const repo = relanded(`Use ${FAKE_TOKEN} now`, files, base);
  const out = tempDir();
  const args = ['lens', '--base', 'main', '--format', 'html', '--out', out];
  const { code, stdout } = await callCli(args, { cwd: repo.dir, env: { DEPLOY_KEY: own } });
  expect(code).toBe(1);
  expect(readFileSync(join(out, 'report.html'), 'utf8')).toBe(stdout);
  expect(textOf(stdout)).toMatch(/SESSION=[^]*nothingToSay/);
  expect(textOf(stdout)).toMatch(/2024-01-01 \w{8} Use \S+ now/);
  for (const secret of [FAKE_TOKEN.slice(4), own, 'hunter']) expect(textOf(stdout)).not.toContain(secret);
  expect(readFileSync(join(out, 'report.json'), 'utf8')).not.toContain('nothingToSay');
});

test('aggregate shows the diff where it has the commits, and excerpts where it has not', async () => {
  const repo = relanded('Add a table', { 'plain.js': 'nothingToSay();\n' });
  const results = tempDir();
  await callCli(['lens', '--base', 'main', '--head', 'work', '--out', results], { cwd: repo.dir });
  const pageIn = ({ dir }) => callCli(['aggregate', results, '--format', 'html'], { cwd: dir });
  const [whole, bare] = await Promise.all([pageIn(repo), pageIn(repo.clone('--single-branch', '--branch', 'main'))]);
  expect([whole.code, bare.code]).toEqual([1, 1]);
  expect(textOf(whole.stdout)).toContain('nothingToSay();');
  expect(textOf(bare.stdout)).not.toContain('nothingToSay');
  expect(textOf(bare.stdout)).toMatch(/This clone does not have the commits[^]*Add a table[^]*export const value0/);
});

test("work that is not committed has a diff; a failed run removes our page, and never someone else's", async () => {
  const repo = createRepo().write({ 'draft.js': 'sketch();\n' });
  const out = tempDir();
  const lens = (...args) => callCli(['lens', '--out', out, ...args], { cwd: repo.dir });
  await lens();
  expect(textOf(readFileSync(join(out, 'report.html'), 'utf8'))).toContain('1+sketch();');
  await lens('--base', 'nope');
  expect(readdirSync(out)).toEqual([]);
  writeFileSync(join(out, 'report.html'), '<!doctype html>\n<p>Mine');
  await lens('--base', 'nope');
  expect(readdirSync(out)).toEqual(['report.html']);
  const { code, stderr } = await lens();
  expect([code, readFileSync(join(out, 'report.html'), 'utf8')]).toEqual([0, '<!doctype html>\n<p>Mine']);
  expect(stderr).toContain('report.html is not a page of ours');
});

test('the highlighter and the styles are loaded for a page, and for no other format', async () => {
  const repo = createRepo().write({ 'draft.js': 'sketch();\n' });
  async function loadsPage(format) {
    const dir = tempDir();
    const { code } = await runCli(['lens', '--format', format], { cwd: repo.dir, env: { NODE_V8_COVERAGE: dir } });
    expect(code).toBe(0);
    const scripts = readdirSync(dir).flatMap((name) => JSON.parse(readFileSync(join(dir, name), 'utf8')).result);
    const files = scripts
      .filter(({ url }) => url.startsWith('file:'))
      .map(({ url }) => readFileSync(new URL(url), 'utf8'));
    return ['hljs-', '--good-wash'].map((mark) => files.some((text) => text.includes(mark)));
  }
  expect(await loadsPage('text')).toEqual([false, false]);
  expect(await loadsPage('html')).toEqual([true, true]);
});

browserTest('a change full of HTML runs nothing and requests nothing', async () => {
  const path = `${HTML_TEXT}.html`;
  const repo = relanded(`Show ${MORE_HTML}`, { [path]: `${MORE_HTML}\n`, 'a.unknown': `${MORE_HTML}\n` });
  const body = `${MORE_HTML} ![x](x.png) [x](javascript:alert(4)) \`${MORE_HTML}\`\n\n\`\`\`"><b>\n${MORE_HTML}\n\`\`\``;
  const finding = blocker({ title: MORE_HTML, body, path, line: 1, quote: MORE_HTML, suggestion: MORE_HTML });
  const reply = answer(finding, { ...finding, title: `Invented ${MORE_HTML}`, quote: 'nowhere to be found' });
  const server = await modelServer((request) => (isChallenge(request) ? UPHELD : reply));
  const args = ['lens', '--base', 'main', '--lens', 'history', '--format', 'html'];
  const page = await expectInertPage((await callCli(args, { cwd: repo.dir, env: server.env.anthropic })).stdout);
  for (const part of ['.row', '.finding h4', '.finding pre', '.time-line', '#dropped']) {
    expect((await page.locator(part).allInnerTexts()).join()).toContain(MORE_HTML);
  }
  expect(await page.locator('.file h3').allInnerTexts()).toContain(path);
  expect(await page.title()).toContain('href=x.css>');
});

browserTest('a drive run shows its graph, attempts and masked logs, and runs none of their HTML', async () => {
  const steps = [
    command('setup', 'seq 50000; cat page.txt'),
    command('flaky', 'test -e once || { touch once; exit 1; }', { dependsOn: ['setup'], retries: 1 }),
    command('broken', 'cat page.txt; exit 3', { dependsOn: ['setup', 'flaky'] }),
    command('ship', 'true', { dependsOn: ['broken'] }),
  ];
  const prepare = [{ name: 'tools', command: 'echo Tools are ready' }];
  const { text } = driveProject(steps, { prepare, files: { 'page.txt': `${MORE_HTML}\n${FAKE_TOKEN}\n` } });
  const { code, stdout } = await text(['run', 'drive.yaml', '--format', 'html']);
  expect(code).toBe(1);
  expect(stdout).not.toContain(FAKE_TOKEN);
  expect(stdout).toMatch(/Log of the preparation[^]*Tools are ready/);
  expect(stdout).toMatch(/The first [\d,]+ bytes of the log are left out/);
  expect(await text(['status', 'latest', '--format', 'html'])).toMatchObject({ code: 0, stdout });
  expect(await text(['resume', 'latest', '--format', 'html'])).toMatchObject({ code: 1, stdout });
  const inert = await expectInertPage(stdout);
  expect(await inert.getByRole('group', { name: 'Log of broken' }).innerText()).toContain(MORE_HTML);

  const page = await openPage(stdout);
  expect(await page.locator('.graph title').allTextContents()).toEqual([
    'setup · completed · 1 attempt',
    'flaky · completed · 2 attempts',
    'broken · failed · 1 attempt',
    'ship · skipped · 0 attempts',
  ]);
  expect(await page.locator('.graph .edge').count()).toBe(4);
  const bars = await page.locator('.chart rect').evaluateAll((all) => all.map((bar) => bar.getAttribute('class')));
  expect(bars).toEqual(['good', 'good', 'bad', 'good', 'bad']);
  await page.locator('.graph a').nth(1).focus();
  await page.keyboard.press('Enter');
  expect(await page.locator(':focus').innerText()).toMatch(/failed.*exit code 1[^]*completed/);
  expect(page.events).toEqual([]);
  await page
    .locator('#step-1 code')
    .last()
    .evaluate((log) => (log.textContent = 'Shortened, to keep the check quick'));
  await expectAccessible(page);
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.setViewportSize({ width: 320, height: 640 });
  await expectAccessible(page);
  await expectNoSideScroll(page);
});

test.each([
  [['status'], 'shows one run'],
  [['run', 'drive.yaml', '--dry-run'], 'only --format text or json'],
  [['check', 'drive.yaml'], 'Allowed choices are text, json'],
])('drive %j has no page, and says so', async (args, message) => {
  const result = await callCli(['drive', ...args, '--format', 'html']);
  expect(result).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
});

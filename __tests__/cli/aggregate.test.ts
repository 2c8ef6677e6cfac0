import { readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { runCli } from '../../src/cli/run-cli.js';
import { createRepo, linesOf } from '../support/repo.js';
import { cleanEnv, tempDir } from '../support/temp-dir.js';

const CONFIG = '.review-swarm/config.yaml';
const RULES = 'rules: { structure/file-size: { severity: blocker, maxLines: 20 } }\n';

const repo = createRepo({ [CONFIG]: `lenses: [history, structure]\n${RULES}` });
const startDir = tempDir();

async function cli(...args) {
  const output = { stdout: '', stderr: '' };
  const stream = (name) => ({ write: (text) => (output[name] += text) });
  const process = { startDir, env: cleanEnv(), signal: new AbortController().signal };
  const code = await runCli([...args, '-C', repo.dir], {
    ...process,
    stdout: stream('stdout'),
    stderr: stream('stderr'),
  });
  return { code, ...output };
}

const review = (head, lens, out, ...flags) => cli('lens', '--head', head, '--lens', lens, '--out', out, ...flags);

async function aggregate(...args) {
  const { code, stdout } = await cli('aggregate', ...args, '--format', 'json');
  const report = JSON.parse(stdout);
  return { code, report, said: [...report.lenses.map(({ error }) => error), ...report.notices].join('\n') };
}

beforeAll(async () => {
  repo.branch('small').commit('Ask for less', { [CONFIG]: 'lenses: [history]\n', 'a.ts': linesOf(2) });
  repo.branch('large', 'main').commit('Add much', { 'a.ts': linesOf(40) });
  for (const head of ['small', 'large']) {
    for (const lens of ['history', 'structure']) await review(head, lens, `${head}/${lens}`);
  }
}, 120_000);

test('results below a folder make the verdict of one whole run', async () => {
  const { code, report } = await aggregate('large');
  const whole = JSON.parse((await cli('lens', '--head', 'large', '--format', 'json')).stdout);
  expect(code).toBe(1);
  expect(report).toMatchObject({ line: whole.line, change: whole.change, complete: true });
  expect(report.lenses.map(({ findings }) => findings)).toEqual(whole.lenses.map(({ findings }) => findings));
});

test.each([[[]], [['--base', 'main']], [['--head', 'small']]])(
  "with %j, the base's lenses are required",
  async (flags) => {
    expect((await aggregate('small/history', 'small/structure', ...flags)).code).toBe(0);
    expect(await aggregate('small/history', ...flags)).toMatchObject({
      code: 2,
      said: expect.stringContaining('no result'),
    });
  },
);

test('results for other commits are errors', async () => {
  const stale = { code: 2, said: expect.stringContaining('is for commit') };
  expect(await aggregate('small', '--head', 'large')).toMatchObject(stale);
  expect(await aggregate('small', 'large/structure')).toMatchObject(stale);
});

test('a result made with --config is an error', async () => {
  writeFileSync(join(startDir, 'lax.yaml'), 'lenses: [structure]\n');
  expect((await review('large', 'structure', 'lax', '--config', 'lax.yaml')).code).toBe(0);
  expect(await aggregate('large/history', 'lax')).toMatchObject({ code: 2, said: expect.stringContaining('--config') });
});

test('the base may move on, but not change its settings', async () => {
  repo.branch('later', 'main').commit('Write', { 'b.md': 'B\n' });
  expect((await aggregate('small', '--base', 'later')).code).toBe(0);
  repo.commit('Tighten', { [CONFIG]: `lenses: [history, structure]\n${RULES.replace('20', '1')}` });
  expect((await aggregate('small', '--base', 'later')).said).toContain('other settings');
});

test('a missing folder, an empty one and a link are errors', async () => {
  expect(await aggregate('small', 'nowhere')).toMatchObject({
    code: 2,
    said: expect.stringContaining('does not exist'),
  });
  const dir = tempDir();
  expect(await cli('aggregate', dir)).toMatchObject({ code: 2, stdout: expect.stringContaining('(H:error S:error)') });
  symlinkSync(join(startDir, 'small/structure/report.json'), join(dir, 'report.json'));
  expect((await aggregate('small/history', dir)).said).toContain('not a plain file');
});

test('--out is written, is never read, and may not be an input', async () => {
  expect((await aggregate('small', '--head', 'large', '--out', 'small/all')).code).toBe(2);
  expect((await aggregate('small', '--out', 'small/all')).code).toBe(0);
  expect(readdirSync(join(startDir, 'small/all')).sort()).toEqual([
    'history.md',
    'report.html',
    'report.json',
    'structure.md',
  ]);
  expect((await cli('aggregate', 'small/all', '--out', 'small/all')).stderr).toContain('would overwrite');
});

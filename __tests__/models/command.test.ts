import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { ModelError } from '../../src/models/model.js';
import { UserError } from '../../src/system/errors.js';
import { cleanEnv, tempDir } from '../support/temp-dir.js';
import { converse, hasEnded, open, prompt, until } from './harness.js';

async function program(script, env = {}, shell = '/bin/sh') {
  const dir = tempDir();
  writeFileSync(join(dir, 'my model=1'), `#!${shell}\n${script}\n`, { mode: 0o755 });
  return { dir, model: await open('command:my model=1', cleanEnv(env), dir) };
}

test('gets the whole prompt, and says that it had no tools', async () => {
  const { answer, notices, usage } = await converse((await program('cat')).model);
  expect(answer).toMatch(/^Be exact\.\n\nThe dossier\.\n\nReview it\.\n\nNo tools are available/);
  expect(notices).toEqual([expect.stringContaining('has no tools')]);
  expect(usage).toMatchObject({ requests: 1, inputTokens: expect.any(Number) });
});

test('a later turn resends the transcript', async () => {
  const { model } = await program('if [ -e seen ]; then cat; else touch seen; echo draft; fi');
  const judge = async (text) => (text === 'draft\n' ? { retry: 'Mend it.' } : { accept: text });
  expect((await converse(model, { judge })).answer).toMatch(/The dossier.*Review it.*draft.*Mend it/s);
});

test('is told its lens and role, and given no way to post', async () => {
  const withheld = [
    'GITHUB_TOKEN',
    'GH_TOKEN',
    'GH_ENTERPRISE_TOKEN',
    'REVIEW_SWARM_APP_PRIVATE_KEY',
    'INPUT_MODEL',
    'ACTIONS_RUNTIME_TOKEN',
    'GITHUB_OUTPUT',
  ];
  const { model } = await program('env', {
    ...Object.fromEntries(withheld.map((name) => [name, 'hidden'])),
    MY_KEY: 'kept',
  });
  const { answer } = await converse(model, { prompt: { ...prompt, role: 'challenge' } });
  expect(answer.split('\n')).toEqual(
    expect.arrayContaining(['REVIEW_SWARM_LENS=history', 'REVIEW_SWARM_ROLE=challenge', 'MY_KEY=kept']),
  );
  expect(answer).not.toContain('hidden');
});

test.each([
  ['echo {}; seq 5000 >&2; echo not logged in >&2; exit 3', /exited with code 3.{0,700}not logged in$/s],
  ['echo {}; kill -9 $$', /ended by a signal/],
  ['echo', /empty reply/],
  ['yes', /more than 4 MB/],
])('`%s` is an error', async (script, cause) => {
  const { error, usage } = await converse((await program(script)).model);
  expect(error).toBeInstanceOf(ModelError);
  expect(error.message).toMatch(cause);
  expect(usage.requests).toBe(1);
});

test('a missing interpreter is an error', async () => {
  const { error } = await converse((await program('', {}, '/no/such/shell')).model);
  expect(error.message).toMatch(/could not start.*#! line/);
});

test.each([
  ['absent', /does not exist/],
  ['plain', /not executable/],
  ['.', /not a file/],
])('command:%s cannot be opened', async (path, cause) => {
  const dir = tempDir();
  writeFileSync(join(dir, 'plain'), '');
  const error = await open(`command:${path}`, {}, dir).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UserError);
  expect(error.message).toMatch(cause);
});

test('a child left running is ended', async () => {
  const { answer } = await converse((await program('sleep 600 & echo $!')).model);
  expect(answer).toMatch(/^\d+\n$/);
  await until(() => hasEnded(answer.trim()));
});

test('the signal ends the program and its children', async () => {
  const { dir, model } = await program('sleep 600 & echo $! > new; mv new pid; wait');
  const controller = new AbortController();
  const run = converse(model, { signal: controller.signal });
  await until(() => existsSync(join(dir, 'pid')));
  controller.abort('deadline');
  expect((await run).error).toBe('deadline');
  await until(() => hasEnded(readFileSync(join(dir, 'pid'), 'utf8').trim()));
});

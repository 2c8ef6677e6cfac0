// oxlint-disable jest/no-standalone-expect -- the rule does not know a test that is skipped on a condition
import { readFileSync, readdirSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { driveProject } from '../../support/drive.js';
import { createRepo } from '../../support/repo.js';
import { slowTestWith } from '../../support/tools.js';
import { openActions, problemsLike } from './harness.js';

test('gives the files of a branch, tag or commit, with no .git', async () => {
  const source = createRepo({ a: 'old' });
  const old = source.git('rev-parse', 'HEAD');
  source.git('tag', '--annotate', '--message=First', 'v1');
  const head = source.commit('Change', { a: 'new' });
  const { run, dir } = await openActions([{ type: 'git.clone', allowed_urls: source.url }]);
  for (const [path, ref, commit, content] of [
    ['deps/head', undefined, head, 'new'],
    ['tag', 'v1', old, 'old'],
    ['id', old, old, 'old'],
  ]) {
    expect(await run('git.clone', { url: source.url, path, ref })).toEqual({ output: commit });
    expect([readdirSync(`${dir}/${path}`), readFileSync(`${dir}/${path}/a`, 'utf8')]).toEqual([['a'], content]);
  }
  await expect(run('git.clone', { url: source.url, path: 'tag' })).rejects.toThrow('tag is not empty');
  await expect(run('git.clone', { url: source.url, path: 'x', ref: 'v2' })).rejects.toThrow('could not be cloned');
});

test.each([
  [{ url: 'https://git.example.com/any/thing.git' }, null],
  [{ url: 'https://example.org/acme/tool.git' }, null],
  [{ url: 'https://example.org/other/tool' }, 'allowed_hosts or allowed_urls'],
  [{ url: 'https://example.org/acme/../other' }, 'allowed_urls'],
  [{ url: 'https://example.org/acme/..%2fother' }, 'encoded separator'],
  [{ url: 'http://git.example.com/a' }, 'allowed_urls'],
  [{ url: 'file://git.example.com/a' }, 'allowed_urls'],
  [{ url: 'git@git.example.com:a' }, 'Expected a URL'],
  [{ url: 'ext::true' }, 'Expected a URL'],
  [{ url: 'https://git.example.com/a', ref: '--depth=2' }, 'Expected a branch'],
])('the check of %j, which sends nothing, says %s', async (params, why) => {
  const policy = { type: 'git.clone', allowed_hosts: 'git.example.com', allowed_urls: 'https://example.org/acme/*' };
  const { check } = await openActions([policy]);
  expect(await check('git.clone', { path: 'dep', ...params })).toEqual(problemsLike(why));
});

slowTestWith('bwrap')('what is cloned in one sandbox reaches an own action in the next', async () => {
  const { url } = createRepo({ a: 'cloned' });
  const steps = [
    { name: 'clone', type: 'deterministic', action: 'git.clone', params: { url, path: 'dep' }, network: false },
    { name: 'show', type: 'deterministic', action: 'show', params: { file: 'dep/a' }, dependsOn: ['clone'] },
  ];
  const actions = [
    { type: 'git.clone', allowed_urls: url },
    { type: 'show', command: ['cat', '{file}'], params: { file: 'path' } },
  ];
  const sandbox = { workspace: 'per-step', isolation: 'bubblewrap' };
  const result = await driveProject(steps, { sandbox, policy: { actions } }).drive();
  expect(result).toMatchObject({ code: 0, report: { reason: null }, steps: { show: { output: 'cloned' } } });
});

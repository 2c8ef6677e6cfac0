import { expect, test } from '@jest/globals';
import { review } from '../../src/index.js';
import { callLibrary } from '../support/call-library.js';
import { createRepo } from '../support/repo.js';
import { UPHELD, answer, blocker, isChallenge, modelServer } from '../support/review.js';
import { runCli } from '../support/run-bundle.js';
import { cleanEnv } from '../support/temp-dir.js';
import { slowTest } from '../support/tiers.js';

function swallowingRepo() {
  const repo = createRepo({ 'a.py': 'save()\n' });
  repo.write({ 'a.py': 'try:\n    save()\nexcept:\n    pass\n' }).commit('Save quietly');
  return repo;
}

const withoutTimes = (report) => JSON.parse(JSON.stringify(report, (key, value) => (key === 'durationMs' ? 0 : value)));

test("it gives the command line's report, prints nothing, and leaves the process as it was", async () => {
  const { dir: cwd } = swallowingRepo();
  const result = await callLibrary(`review({ base: 'HEAD~1', signal })`, { cwd });
  expect(result).toMatchObject({ code: 0, stderr: '', isSame: true, timersLeft: 0 });
  expect(result.value.lenses[0].findings).toMatchObject([{ rule: 'maintainability/swallowed-error' }]);
  const { stdout } = await runCli(['lens', '--base', 'HEAD~1', '--format', 'json'], { cwd });
  expect(withoutTimes(result.value)).toEqual(withoutTimes(JSON.parse(stdout)));
});

slowTest('it takes its keys from `env`, tells of its progress, and resolves when the review fails', async () => {
  const found = answer(blocker({ path: 'a.py', line: 4, quote: 'pass' }));
  const server = await modelServer((request) => (isChallenge(request) ? UPHELD : found));
  const events = [];
  const report = await review({
    cwd: swallowingRepo().dir,
    base: 'HEAD~1',
    head: 'HEAD',
    lenses: ['structure'],
    models: ['anthropic'],
    env: cleanEnv(server.env.anthropic),
    onProgress: ({ kind }) => events.push(kind),
  });
  expect(report).toMatchObject({ verdict: 'failed', complete: false, lenses: [{ name: 'structure' }] });
  expect(events.at(-1)).toBe('lens-done');
});

test("a cancel rejects with the signal's reason", async () => {
  const cancel = new AbortController();
  const onProgress = ({ kind }) => kind === 'lens' && cancel.abort(new Error('Enough'));
  const options = { cwd: swallowingRepo().dir, base: 'HEAD~1', env: cleanEnv(), signal: cancel.signal, onProgress };
  await expect(review(options)).rejects.toThrow('Enough');
});

test.each([
  [{ pr: 68, head: 'HEAD' }, 'Give only one of them'],
  [{ staged: true, head: 'HEAD' }, 'Give only one of them'],
  [{ pr: 'sixty' }, 'is not a pull request'],
  [{ lenses: [] }, 'No lens is named'],
  [{ base: '' }, 'names no commit'],
])('it rejects %j', async (options, message) => {
  await expect(review({ cwd: swallowingRepo().dir, env: cleanEnv(), ...options })).rejects.toThrow(message);
});

import { cpSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from '@jest/globals';
import { TOKENS } from '../support/github-server.js';
import { tempDir } from '../support/temp-dir.js';
import { slowTest } from '../support/tiers.js';
import { BLOCKED, CLEAN, openPull } from './workflow-run.js';

const LENSES = ['maintainability', 'history', 'structure'];

/** Runs a job for each lens, and lays their results out as download-artifact does. */
async function matrix(files, lenses = LENSES) {
  const pull = await openPull(files);
  const cwd = tempDir();
  for (const lens of lenses) {
    const { outputs } = await pull.action({ inputs: { lenses: lens } });
    cpSync(dirname(outputs.report), join(cwd, 'results', `review-swarm-${lens}`), { recursive: true });
  }
  const aggregate = (inputs = {}) => pull.action({ cwd, inputs: { mode: 'aggregate', reports: 'results', ...inputs } });
  return { ...pull, aggregate, status: () => pull.github.statesOf(pull.head).at(-1) };
}

slowTest(
  'the last job adds the verdict comment and the status, and takes a pass back when results go stale',
  async () => {
    const { pull, bodies, aggregate, status } = await matrix(CLEAN);
    const transcripts = bodies();
    expect([transcripts.length, status()]).toEqual([3, undefined]);

    const passed = await aggregate();
    expect(passed).toMatchObject({
      code: 0,
      outputs: { verdict: 'passed' },
      summary: expect.stringContaining('PASSED'),
    });
    expect(bodies()).toEqual([...transcripts, expect.stringContaining('PASSED (M:pass H:pass S:pass)')]);
    expect(status()).toBe('success');

    expect((await aggregate({ reports: '' })).stdout).toContain('The input `reports` is empty');
    expect(status()).toBe('error');

    pull.body = 'Now it says something else.';
    expect(await aggregate()).toMatchObject({ code: 1, outputs: { verdict: 'error' } });
    expect(bodies()).toEqual([...transcripts, expect.stringContaining('description was edited')]);
  },
  120_000,
);

test('a blocker fails it, a later dismissal holds, and lenses with no job are errors', async () => {
  const { github, bodies, aggregate, status } = await matrix(BLOCKED, ['structure']);
  expect((await aggregate({ 'github-token': TOKENS.readOnly })).stdout).toContain('lacks `statuses: write`');
  expect((await aggregate()).outputs.verdict).toBe('failed');
  expect(status()).toBe('failure');

  const [, id] = /id `(\w+)`/.exec(bodies().at(-1));
  github.addComment(7, 'alice', `/review-swarm dismiss ${id} It is a table`);
  expect((await aggregate()).summary).toContain('ERROR (M:error H:error S:pass)');
}, 120_000);

slowTest(
  'running the last job again on old artifacts does not undo a blocker that a later review found',
  async () => {
    const { github, action, aggregate, status } = await matrix(CLEAN);
    const finding = { severity: 'blocker', title: 'Shared cart', body: 'All users get it.', path: 'cart.ts', line: 1 };
    const answer = { summary: '', findings: [{ ...finding, quote: CLEAN['cart.ts'], commits: [], suggestion: null }] };
    const model = join(tempDir(), 'model.cjs');
    const script = `process.stdin.resume().on('end', () => console.log(${JSON.stringify(JSON.stringify(answer))}));`;
    writeFileSync(model, `#!${process.execPath}\n${script}\n`, { mode: 0o755 });
    expect((await action({ inputs: { model: `command:${model}` } })).outputs.verdict).toBe('failed');
    expect(github.reviewComments).toHaveLength(1);

    expect((await aggregate()).summary).toContain('FAILED (M:fail H:fail S:fail)');
    expect(status()).toBe('failure');
  },
  120_000,
);

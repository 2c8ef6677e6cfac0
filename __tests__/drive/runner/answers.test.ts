import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { applyEntry } from '../../../src/drive/journal/apply-entry.js';
import { initialState } from '../../../src/drive/journal/state.js';
import { describeAnswers } from '../../../src/drive/steps/step-type.js';
import { command, driveProject, waitFor } from '../../support/drive.js';
import { slowTest } from '../../support/tiers.js';

const ask = (name, more = {}) => ({ name, type: 'ask', question: `${name}?`, ...more });

/** The step `approve`, between `build` and `verify`, once it has been answered and these entries have followed. */
function approveAfter(...entries) {
  const names = ['build', 'approve', 'verify'];
  const steps = names.map((name, i) => ({ name, dependsOn: names.slice(0, i).slice(-1) }));
  const blank = { at: 0, start: 'a', work: 'a', result: 'a', output: '', reason: 'Ship?', feedback: 'No' };
  return [
    { type: 'step-completed', step: 'build' },
    { type: 'step-parked', step: 'approve' },
    { type: 'answered', step: 'approve', by: 'Ann', answer: 'yes' },
    ...entries,
  ]
    .reduce(
      (state, entry) => applyEntry(state, { ...blank, ...entry }),
      initialState({ type: 'started', version: 1, workflow: '', base: 'a', isolation: '', steps, at: 0 }),
    )
    .steps.get('approve');
}

const APPROVED = { type: 'step-completed', step: 'approve' };
const SENT_BACK = [APPROVED, { type: 'step-rejected', step: 'verify', backTo: 'build' }, { type: 'rewound' }];
const MERGED = { type: 'base-merged', base: 'a', commits: { a: 'a' }, again: ['build', 'approve'] };
const FAILED = { type: 'ended', status: 'failed' };
const retried = (...redone) => ({ type: 'retried', redone });

test.each<[string, number, any[]]>([
  ['a failed attempt', 1, [{ type: 'attempt-failed', step: 'approve' }]],
  ['another round', 0, SENT_BACK],
  ['another round and then a merge', 0, [...SENT_BACK, MERGED]],
  ['a merge', 1, [APPROVED, MERGED, { type: 'step-completed', step: 'build' }]],
  ['a merge that changes the work', 0, [APPROVED, MERGED, { type: 'step-completed', step: 'build', work: 'b' }]],
  ['a retry of a later step', 1, [APPROVED, FAILED, retried()]],
  ['a retry of itself', 0, [{ type: 'step-failed', step: 'approve' }, FAILED, retried()]],
  ['a retry from an earlier step', 0, [APPROVED, FAILED, retried('build', 'approve', 'verify')]],
])('after %s, a step has %i answers', (_, count, entries) => {
  const step = approveAfter(...entries);
  expect(step.answers).toHaveLength(count);
  expect(describeAnswers(step).map((told) => told.includes('approves no work'))).toEqual([count === 0]);
});

slowTest('each round asks again, and an answer to the question before is refused', async () => {
  const { drive, text } = driveProject([
    command('build', 'if [ -n "$DRIVE_FEEDBACK" ]; then echo v2; else echo v1; fi > a.txt'),
    command('approve', '[ "$DRIVE_ANSWER" = yes ] || { echo "Ship $(cat a.txt)?"; exit 75; }', { dependsOn: 'build' }),
    command('check', 'grep -q v2 a.txt', { dependsOn: 'approve', onFailure: { backTo: 'build' } }),
  ]);
  expect((await text(['run', 'drive.yaml'])).stdout).toMatch(/drive answer \S+ TEXT --question 1\n.*drive cancel/);
  const answer = (number) => drive(['answer', 'latest', 'yes', '--question', number]);
  expect((await answer('1')).report.question).toEqual({
    number: 2,
    step: 'approve',
    text: 'Ship v2?',
    expiresAt: null,
  });
  expect(await answer('1')).toMatchObject({ code: 2, stderr: expect.stringContaining('waiting on question 2') });
  expect((await answer('2')).code).toBe(0);
  expect(await drive(['cancel', 'latest'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('has completed'),
  });
});

test('a parked run is cancelled, with who did it and why', async () => {
  const { drive, repo } = driveProject([ask('approve'), command('ship', 'true', { dependsOn: 'approve' })]);
  repo.git('config', 'user.name', 'Ann');
  await drive();
  expect(await drive(['cancel', 'latest', 'Too risky'])).toMatchObject({
    code: 0,
    statuses: ['parked', 'skipped'],
    report: { status: 'failed', reason: 'The run was cancelled by Ann: Too risky', cancelledBy: 'Ann', question: null },
  });
  expect(await drive(['answer', 'latest', 'yes'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Too risky'),
  });
});

slowTest('a run that another process is working on is cancelled, and can be retried', async () => {
  const { drive, spawnDrive, until, outside } = driveProject([
    command('slow', `touch "$OUTSIDE/begun"; ${waitFor('go')}`),
  ]);
  const running = spawnDrive();
  await until('begun');
  const cancelled = { status: 'failed', reason: expect.stringContaining('Stop that') };
  expect(await drive(['cancel', 'latest', 'Stop that'])).toMatchObject({ code: 0, report: cancelled });
  expect(await running).toMatchObject({ code: 1, report: cancelled, statuses: ['skipped'] });
  writeFileSync(join(outside, 'go'), '');
  expect((await drive(['retry', 'latest'])).code).toBe(0);
});

slowTest("a question expires by its step's limit or else the run's, and a retry asks it again", async () => {
  const HOUR = 3_600_000;
  const steps = [ask('first', { answerWithinMs: 5 * HOUR }), ask('second', { dependsOn: 'first' })];
  const { drive, repo } = driveProject(steps, { swarm: { answerWithinMs: HOUR } });
  const journal = join(repo.dir, '.git/review-swarm/runs', (await drive()).report.run, 'journal.jsonl');
  const passTwoHours = () =>
    writeFileSync(
      journal,
      readFileSync(journal, 'utf8').replace(/"at":(\d+)/g, (_, at) => `"at":${at - 2 * HOUR}`),
    );
  passTwoHours();
  expect((await drive(['answer', 'latest', 'yes'])).report.question.step).toBe('second');
  passTwoHours();
  expect((await drive(['status'])).report.runs).toMatchObject([{ status: 'failed' }]);
  expect(await drive(['answer', 'latest', 'yes'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Question 2 expired'),
  });
  expect((await drive(['retry', 'latest'])).report.question).toMatchObject({ number: 3, step: 'second' });
  expect((await drive(['answer', 'latest', 'yes'])).code).toBe(0);
});

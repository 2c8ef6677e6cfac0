import { expect, test } from '@jest/globals';
import { stepTypeOf } from '../../../src/drive/steps/all-steps.js';
import { StepFailure } from '../../../src/sandbox/step-failure.js';
import { fileWith, parse } from '../workflow/support.js';

/** Performs a step whose action has these outcomes, one after another. */
function perform(keys, outcomes) {
  const [step] = parse(fileWith([`{ name: ci, action: fs.write, ${keys} }`])).workflow.steps;
  const run = async () => {
    const next = outcomes.shift();
    if (next instanceof Error) throw next;
    return next;
  };
  const context = { review: {}, workflow: { policy: { actions: new Map([['fs.write', { run }]]) } } };
  const rest = {
    state: { attempts: 1, openedAt: Date.now() },
    log: () => undefined,
    signal: new AbortController().signal,
  };
  return stepTypeOf(step).perform({ context, step, sandbox: {}, ...rest } as any);
}

const PENDING = { output: '{"status":"pending"}', pending: true };
const WAIT = 'type: wait, everyMs: 1';

test('an action that is pending is called again, and its result is JSON with no schema', async () => {
  const result = await perform(WAIT, [PENDING, PENDING, { output: '{"status":"passed"}' }]);
  expect(result).toMatchObject({ failure: null, json: { status: 'passed' } });
});

test('an action that fails ends the wait at once', async () => {
  expect(await perform(WAIT, [PENDING, new StepFailure('CI is red.')])).toMatchObject({
    failure: expect.stringContaining('CI is red.'),
    final: true,
  });
});

test('outside a wait, a pending result is no pass', async () => {
  expect((await perform('type: deterministic', [PENDING])).failure).toContain('`type: wait`');
});

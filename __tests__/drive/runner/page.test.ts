import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { command, driveProject } from '../../support/drive.js';

const times = (text, part) => text.split(part).length - 1;

test('each attempt has its exit code, files and output, and the output is there once', async () => {
  const script = 'echo x >> tries; n=$(wc -l < tries); echo "output-$n"; exit $((n + 2)) # secret-value-of-the-token';
  const { drive, text } = driveProject([command('flaky', script, { retries: 1 })]);
  const { steps, stderr, report } = await drive(undefined, { MY_TOKEN: 'secret-value-of-the-token' });
  expect(readFileSync(steps.flaky.log, 'utf8')).toBe(
    'output-1\nThe command exited with code 3.\n──── attempt 2 ────\noutput-2\nThe command exited with code 4.\n',
  );
  expect(report.reason).toContain('output-2');
  const html = (await text(['status', 'latest', '--format', 'html'])).stdout;
  expect(html).toMatch(
    /exit \$\(\(n \+ 2\)\) # \[redacted\][^]*Attempt 1.*exit code 3[^]*output-1[^]*Attempt 2.*exit code 4/,
  );
  expect(html).toMatch(/added<\/span> <code>tries/);
  const terminal = (await text(['status', 'latest'])).stdout;
  expect([html, terminal, stderr].map((shown) => times(shown, 'output-2'))).toEqual([1, 1, 1]);
});

test("the page has an agent's task and reply, and a person's question and answer", async () => {
  const steps = [
    { name: 'build', agent: 'builder', task: 'Build it' },
    { name: 'approve', type: 'ask', question: 'Ship it?', dependsOn: ['build'] },
  ];
  const files = { 'agent.sh': { executable: '#!/bin/sh\ncat >/dev/null; echo I built it; echo thinking >&2\n' } };
  const { text, repo } = driveProject(steps, { agents: [{ name: 'builder', model: 'command:agent.sh' }], files });
  repo.git('config', 'user.name', 'Robin');
  expect(times((await text(['run', 'drive.yaml'])).stdout, 'Ship it?')).toBe(1);
  const html = (await text(['answer', 'latest', 'By all means', '--format', 'html'])).stdout;
  expect(html).toMatch(
    /Task for builder[^]*Build it[^]*Reply[^]*I built it[^]*thinking[^]*Ship it\?[^]*Answer from Robin/,
  );
  expect(['I built it', 'Ship it?', 'By all means'].map((part) => times(html, part))).toEqual([1, 1, 1]);
});

test('the words of an agent that gave up are there once', async () => {
  const files = { 'agent.sh': { executable: '#!/bin/sh\ncat >/dev/null; echo I have; echo no compiler\n' } };
  const steps = [{ name: 'build', agent: 'builder', task: 'Build it', expectChange: true }];
  const { text } = driveProject(steps, { agents: [{ name: 'builder', model: 'command:agent.sh' }], files });
  for (const args of [
    ['run', 'drive.yaml'],
    ['status', 'latest'],
    ['status', 'latest', '--format', 'html'],
  ])
    expect(times((await text(args)).stdout, 'no compiler')).toBe(1);
});

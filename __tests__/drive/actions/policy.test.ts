import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { allActions } from '../../../src/drive/actions/all-actions.js';
import { allowedActions, defaultPolicy } from '../../../src/drive/actions/policy.js';
import { checkNeed } from '../../../src/drive/actions/run-action.js';
import { projectRoot } from '../../support/run-bundle.js';
import { openActions, readPolicy } from './harness.js';

test('with no policy, only what is confined to the workspace is allowed', async () => {
  const confined = ['fs.write', 'fs.append', 'fs.move', 'fs.replace', 'fs.chmod', 'job.stop'];
  expect(allowedActions(defaultPolicy).map(({ type }) => type)).toEqual(confined);
  const { run, check } = await openActions();
  for (const { type } of allActions.filter((action) => !confined.includes(action.type))) {
    expect(await check(type, {})).toEqual([expect.stringMatching(/with no policy.*policy\.actions/)]);
    await expect(run(type, {})).rejects.toMatchObject({ name: 'StepFailure', message: checkNeed(type, defaultPolicy) });
  }
});

test('a policy lists all that is allowed', () => {
  const policy = readPolicy('actions: [fs.chmod]').value;
  expect(checkNeed('fs.chmod', policy)).toBeNull();
  expect(checkNeed('fs.write', policy)).toContain('policy.actions does not list it');
  expect(checkNeed('docker.bild', policy)).toMatch(/No handler.*Did you mean "docker.build"/);
  expect(readPolicy('actions: []').value.actions.size).toBe(0);
});

test('every problem of a policy is reported, on its line', () => {
  const { problems } = readPolicy(`actions:
  - type: docker.push
  - type: docker.build
    image_tag_allowlist: ['Acme/*']
    allowed_base_image: ['nvidia/cuda:*']
    max_build_time_sec: soon
  - { type: web.fetch, allowed_domains: ['*', 'https://example.com'] }
  - { allowed_domains: [example.com] }
`);
  expect(problems.map(({ line, message }) => `${line}: ${message}`).sort()).toEqual(
    [
      /^2: .*No handler/,
      /^3: actions.allowed_base_images: This is missing/,
      /^4: .*Expected an image name/,
      /^5: .*Did you mean "allowed_base_images"/,
      /^6: .*seconds/,
      /^7: .*Expected a host/,
      /^7: .*Expected a host/,
      /^8: actions.type: This is missing/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  expect(readPolicy('actions:\n- fs.move\n- fs.move').problems).toMatchObject([{ line: 3, message: /twice/ }]);
});

test('every problem of a call is reported, and a template waits for the run', async () => {
  const { check, run } = await openActions();
  expect(await check('fs.replace', { path: '../a', fnd: 'x', replace: '', all: 'maybe' })).toEqual([
    expect.stringMatching(/^fnd: .*Did you mean "find"/),
    expect.stringMatching(/^path: .*out of the workspace/),
    expect.stringMatching(/^find: This is missing/),
    expect.stringMatching(/^all: Expected true or false/),
  ]);
  expect(await check('fs.chmod', { paths: '/a', mode: '{{mode}}' })).toEqual([expect.stringMatching(/^paths/)]);
  await expect(run('fs.chmod', { paths: 'a', mode: '{{mode}}' })).rejects.toThrow('Expected a mode');
});

test('job.stop ends the run as it is told to', async () => {
  const { run } = await openActions();
  expect((await run('job.stop', { reason: 'Done' })).stop).toEqual({ status: 'completed', reason: 'Done' });
  expect((await run('job.stop', { reason: 'Ask', status: 'parked' })).stop.status).toBe('parked');
});

test("the manual's policy is valid, and the manual names every action, parameter and key", () => {
  const manual = readFileSync(`${projectRoot}/docs/drive/policy.md`, 'utf8');
  const { value: policy, problems } = readPolicy(/```yaml\npolicy:\n([^]*?)```/.exec(manual)[1]);
  expect(problems).toEqual([]);
  const names = allActions.flatMap(({ type }) => {
    const { parameters, limits } = policy.actions.get(type) ?? defaultPolicy.actions.get(type);
    return [type, ...Object.keys(parameters.properties), ...Object.keys(limits)];
  });
  expect(names.filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);

  const search = allowedActions(policy).find(({ type }) => type === 'web.search');
  expect(search.parameters).toMatchObject({ required: ['query'], properties: { max_results: { type: 'integer' } } });
  expect(search.limits).toMatch(/^max_requests_per_minute: \d+; /);
});

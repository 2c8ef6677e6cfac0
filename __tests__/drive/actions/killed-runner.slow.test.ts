// oxlint-disable jest/no-standalone-expect -- the rule does not know a test that is skipped on a condition
import { randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, describe, expect } from '@jest/globals';
import { driveProject } from '../../support/drive.js';
import { testWith } from '../../support/tools.js';
import { ENGINE_TOOLS, isRunning, privateEngine } from './private-engine.js';

const test = testWith(...ENGINE_TOOLS);
const actions = [
  { type: 'docker.build', image_tag_allowlist: 'acme/*', allowed_base_images: 'base', network: false },
  { type: 'container.run', allowed_images: 'base', allowed_commands: 'sh' },
];

let engine;
afterEach(() => engine?.close());

/** Kills the runner once the script that `plan` is given has started. Resolves when nothing of the script runs. */
async function killDuring(name, plan) {
  const marker = String(randomInt(1e8, 1e9));
  const { files, ...call } = plan(`echo under$((1))way; sleep ${marker}; echo late`);
  const { spawnDrive } = driveProject([{ name: 'long', type: 'deterministic', ...call }], {
    files,
    policy: { actions },
  });
  engine = privateEngine();
  engine.importBusybox('localhost/base:1');
  const running = spawnDrive(undefined, { ...engine.env, REVIEW_SWARM_ENGINE: name });
  let shown = '';
  running.child.stderr.on('data', (text) => (shown += text).includes('under1way') && running.child.kill('SIGKILL'));
  const { code } = await running;
  while (isRunning(marker)) await sleep(100);
  return code;
}

describe.each(['podman', 'buildah'])('%s', (name) => {
  test('a build ends when the runner is killed', async () => {
    const params = { context_path: '.', image_tag: 'acme/app' };
    const plan = (script) => ({
      action: 'docker.build',
      params,
      files: { Dockerfile: `FROM base:1\nRUN ${script}\n` },
    });
    expect(await killDuring(name, plan)).toBeNull();
  });

  test('a container is removed when the runner is killed', async () => {
    const plan = (script) => ({ action: 'container.run', params: { image: 'base:1', command: ['sh', '-c', script] } });
    expect(await killDuring(name, plan)).toBeNull();
    // What removes it has the tool's path among its arguments, and ends last.
    while (isRunning(`${engine.env.PATH}/${name}`)) await sleep(100);
    expect(engine.containers()).toBe('');
  });
});

// oxlint-disable jest/no-standalone-expect -- the rule does not know a test that is skipped on a condition
import { randomInt } from 'node:crypto';
import { afterEach, describe, expect } from '@jest/globals';
import { testWith } from '../../support/tools.js';
import { openActions } from './harness.js';
import { ENGINE_TOOLS, isRunning, privateEngine } from './private-engine.js';

const test = testWith(...ENGINE_TOOLS);
const BUILD = { type: 'docker.build', image_tag_allowlist: 'acme/*', allowed_base_images: 'base', network: false };
const RUN = { type: 'container.run', allowed_images: ['acme/*', 'base'], allowed_commands: ['cat', 'sh', 'env'] };
const APP = { context_path: '.', image_tag: 'acme/app:1' };

let engine;
afterEach(() => engine?.close());

function open(name, files, build = {}, ...changes) {
  engine = privateEngine();
  engine.importBusybox('localhost/base:1', ...changes);
  const env = { ...engine.env, REVIEW_SWARM_ENGINE: name, https_proxy: 'http://user:word@127.0.0.1:9' };
  return openActions([{ ...BUILD, ...build }, RUN], files, env);
}

/** A script that never ends by itself, and options that abort once it has started. */
function endless() {
  const marker = String(randomInt(1e8, 1e9));
  const stop = new AbortController();
  const log = (text) => /^started$/m.test(text) && stop.abort(new Error('Stopped'));
  return {
    marker,
    script: `trap '' TERM; echo started; sleep ${marker}; echo late`,
    options: { log, signal: stop.signal },
  };
}

describe.each(['podman', 'buildah'])('%s', (name) => {
  test('builds on a local base, then on that image, and runs the result', async () => {
    const files = {
      Dockerfile: 'FROM base:1\nARG WORD\nRUN echo $WORD > /word && ls /sys/class/net > /nets && env > /env\n',
      'next/Dockerfile': 'FROM acme/app:1\nCOPY note /\nENTRYPOINT ["cat"]\nCMD ["/word", "/note"]\n',
      'next/note': 'noted\n',
    };
    const { run, check, images } = await open(name, files, { allowed_build_args: 'WORD' });
    const params = { ...APP, build_args: { WORD: 'hello' } };
    const next = { context_path: 'next', image_tag: 'acme/next' };
    expect(await check('docker.build', params)).toEqual([]);
    expect(await check('docker.build', next, [{ type: 'docker.build', params }])).toEqual([]);

    const { output: id } = await run('docker.build', params);
    expect(images).toEqual([{ tag: 'acme/app:1', id }]);
    expect(id).toBe(`sha256:${engine.podman('inspect', '--format={{.Id}}', 'acme/app:1')}`);
    expect((await run('docker.build', params)).output).toBe(id);
    await run('docker.build', next);
    const inNext = async (command?) => (await run('container.run', { image: 'acme/next', command })).output;
    expect(await inNext()).toBe('hello\nnoted\n');
    expect(await inNext(['cat', '/nets'])).toBe('lo\n');
    expect(await inNext(['sh', '-c', 'cat /env; env'])).not.toContain('proxy');
    await expect(inNext(['sh', '-c', 'echo broken >&2; exit 3'])).rejects.toThrow(/exit code 3[^]*broken/);
    expect((await run('docker.build', { ...params, no_cache: true })).output).not.toBe(id);
    expect(engine.containers()).toBe('');

    engine.podman('tag', 'base:1', 'acme/app:1');
    await expect(run('docker.build', next)).rejects.toThrow('is no longer the image');
  });

  test('pulls nothing, says how to allow it, and takes no look-alike', async () => {
    const { run, check } = await open(name, { Dockerfile: 'FROM base:2\n' });
    engine.podman('tag', 'base:1', 'registry.invalid/other/base:2');
    const message = /has no image base:2, and the policy's pull is false.*pull: true/;
    expect(await check('docker.build', APP)).toEqual([expect.stringMatching(message)]);
    await expect(run('docker.build', APP)).rejects.toThrow(message);
  });

  test('reads the CUDA version of a base whose name does not tell it', async () => {
    const { run } = await open(name, { Dockerfile: 'FROM base:1\n' }, {}, 'ENV CUDA_VERSION=11.7.1');
    await expect(run('docker.build', { ...APP, cuda_arch: 'sm_89' })).rejects.toThrow('CUDA 11.7, which is too old');
  });

  test('an abort ends a build and a container, and leaves neither behind', async () => {
    const [build, container] = [endless(), endless()];
    const { run } = await open(name, { Dockerfile: `FROM base:1\nRUN ${build.script}\n` });
    await expect(run('docker.build', APP, build.options)).rejects.toThrow('Stopped');
    expect(isRunning(build.marker)).toBe(false);
    expect(engine.containers()).toBe('');
    const params = { image: 'base:1', command: ['sh', '-c', container.script] };
    await expect(run('container.run', params, container.options)).rejects.toThrow('Stopped');
    expect(isRunning(container.marker)).toBe(false);
    expect(engine.containers()).toBe('');
  });

  test('a time limit names its key', async () => {
    const { marker, script } = endless();
    const { run } = await open(name, { Dockerfile: `FROM base:1\nRUN ${script}\n` }, { max_build_time_sec: 1 });
    await expect(run('docker.build', APP)).rejects.toThrow("1 s, the limit in the policy's max_build_time_sec");
    const params = { image: 'base:1', command: ['sh', '-c', script], timeout_sec: 1 };
    await expect(run('container.run', params)).rejects.toThrow('the limit in timeout_sec');
    expect(isRunning(marker)).toBe(false);
  });
});

test('a container that never gets healthy fails, with the reason', async () => {
  const service = (command) => `FROM base:1\nHEALTHCHECK --interval=1s --retries=2 CMD cat /ready\nCMD ${command}\n`;
  const { run } = await open('podman', {
    'sick/Dockerfile': service('sleep 600'),
    'stuck/Dockerfile':
      'FROM base:1\nHEALTHCHECK --interval=1s --timeout=1s --retries=1 CMD ["sleep", "600"]\nCMD sleep 600\n',
    'dead/Dockerfile': service('exit 4'),
  });
  for (const name of ['sick', 'stuck', 'dead'])
    await run('docker.build', { context_path: name, image_tag: `acme/${name}` });
  const wait = (image) => run('container.run', { image, wait_for_health: true });
  await expect(wait('acme/sick')).rejects.toThrow(/is unhealthy.*2 times[^]*can't open '\/ready'/);
  await expect(wait('acme/stuck')).rejects.toThrow('took more than its timeout of 1 s');
  await expect(wait('acme/dead')).rejects.toThrow('exited with 4 before it was healthy');
  await expect(wait('base:1')).rejects.toThrow('has no HEALTHCHECK');
  expect(engine.containers()).toBe('');
});

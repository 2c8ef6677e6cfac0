import { readFileSync } from 'node:fs';
import { expect, jest, test } from '@jest/globals';
import { engineQuirks, findEngine } from '../../../src/drive/actions/container/engine.js';
import { TestRepo } from '../../support/repo.js';
import { tempDir } from '../../support/temp-dir.js';
import { never, openActions } from './harness.js';

const BUILD = {
  type: 'docker.build',
  image_tag_allowlist: 'acme/*',
  allowed_base_images: 'ok',
  context_roots: 'images',
};
const RUN = { type: 'container.run', allowed_images: 'acme/*', allowed_commands: ['ls', ['cat', '-n', '*']] };
const USUAL = { 'docker.build': { context_path: 'images', image_tag: 'acme/a' }, 'container.run': { image: 'acme/a' } };
const ID = `sha256:${'1'.repeat(64)}`;

/** An environment whose only programs are these scripts. Each call is noted in `calls`. */
function fakeEngines(scripts) {
  const folder = new TestRepo(tempDir());
  for (const [name, script] of Object.entries<string>(scripts)) {
    folder.write({ [name]: { executable: `#!/bin/sh\ncd "$PATH"\necho "$@" >> calls\n${script}` } });
  }
  return { env: { PATH: folder.dir }, read: (name) => readFileSync(`${folder.dir}/${name}`, 'utf8') };
}

/** It has the images once it has pulled. It lets a step edit the Dockerfile between the check and the build. */
const DOCKER = `case $1 in
  pull) : > pulled ;;
  inspect) [ -e pulled ] && echo '[{"Id": "${ID}", "RepoTags": ["ok:1", "acme/a:latest"], "Config": {}}]' ;;
  build) for word; do last=$word; done; echo 'FROM bad' > "$last/Dockerfile"
    for word; do case $word in --file=*) /bin/cat "\${word#*=}" > built ;; --iidfile=*) echo ${ID} > "\${word#*=}" ;; esac; done ;;
esac`;

test.each([
  ['docker.build', { image_tag: 'nvidia/cuda:13' }, 'image_tag_allowlist'],
  ['docker.build', { context_path: 'images-old' }, 'context_roots'],
  ['docker.build', { context_path: 'images/up' }, 'context_roots'],
  ['docker.build', { dockerfile_path: 'Dockerfile' }, 'context_roots'],
  ['docker.build', { build_args: { A: '1' } }, 'allowed_build_args'],
  ['docker.build', { build_args: { BUILDKIT_SYNTAX: 'bad' } }, 'allowed_base_images'],
  ['docker.build', { dockerfile_path: 'images/bad' }, 'images/bad:1: bad is refused'],
  ['docker.build', { cuda_arch: 'sm_98' }, 'Unknown GPU architecture'],
  ['container.run', { image: 'other' }, 'allowed_images'],
  ['container.run', { image: '--rm' }, 'Expected an image name'],
  ['container.run', { command: ['sh', '-c', 'ls'] }, 'allowed_commands'],
  ['container.run', { command: ['cat', '-n', 'a', 'b'] }, 'allowed_commands'],
  ['container.run', { command: 'ls -l' }, 'a list of a program and its arguments'],
  ['container.run', { env: { A: 1 } }, 'allowed_env'],
  ['container.run', { gpus: true }, 'allow_gpus'],
  ['container.run', { timeout_sec: 601 }, 'max_run_time_sec'],
  ['container.run', { privileged: true }, 'Unknown parameter'],
])('%s with %j is refused, before a run and in it: %s', async (type, more, why) => {
  const files = { Dockerfile: 'FROM ok', 'images/Dockerfile': 'FROM ok', 'images/bad': 'FROM bad' };
  const { run, check } = await openActions([BUILD, RUN], { ...files, 'images/up': { link: '..' } });
  const params = { ...USUAL[type], ...more };
  expect(await check(type, params)).toEqual([why, 'No container engine'].map((text) => expect.stringContaining(text)));
  await expect(run(type, params)).rejects.toThrow(why);
});

test('a client with no daemon is passed over, unless it is named', async () => {
  const { env } = fakeEngines({ docker: 'echo no daemon >&2; exit 1', buildah: '' });
  expect((await findEngine(env, never)).name).toBe('buildah');
  const named = (name) => findEngine({ ...env, REVIEW_SWARM_ENGINE: name }, never);
  await expect(named('docker')).rejects.toThrow('docker does not work (no daemon)');
  await expect(named('podmn')).rejects.toThrow('Did you mean "podman"');
});

test('an engine that does not answer in time is given up', async () => {
  const { env } = fakeEngines({ docker: '/bin/sleep 0.1' });
  jest.useFakeTimers();
  const found = findEngine({ ...env, REVIEW_SWARM_ENGINE: 'docker' }, never);
  jest.advanceTimersByTime(30_000);
  jest.useRealTimers();
  await expect(found).rejects.toThrow('docker does not answer (it took more than 30 s)');
});

test('a base is pulled only if the policy allows, and the text that was checked is built', async () => {
  const { env, read } = fakeEngines({ docker: DOCKER });
  const files = { 'images/Dockerfile': 'FROM ok:1' };
  const strict = await openActions([BUILD], files, env);
  await expect(strict.run('docker.build', USUAL['docker.build'])).rejects.toThrow('pull: true');
  const { run } = await openActions(
    [
      { ...BUILD, pull: true },
      { ...RUN, allow_gpus: true },
    ],
    files,
    env,
  );
  await expect(run('docker.build', USUAL['docker.build'], { network: false })).rejects.toThrow('network: false');
  expect(read('calls')).not.toMatch(/^(pull|build)/m);

  expect(await run('docker.build', USUAL['docker.build'])).toEqual({ output: ID });
  expect(read('calls')).toContain('\npull docker.io/library/ok:1\n');
  expect(read('built')).toBe('FROM ok:1');
  await run('container.run', { image: 'acme/a', gpus: true, command: ['ls', '--all'] });
  expect(read('calls')).toMatch(/\ncreate .*--network=none .*--gpus=all --entrypoint=ls 1{64} --all\nstart .*\nrm /);
});

test('a Dockerfile that an earlier action edits is judged only when it is built', async () => {
  const { check } = await openActions([BUILD], { 'images/Dockerfile': 'FROM bad' }, fakeEngines({ docker: '' }).env);
  const edit = { type: 'fs.replace', params: { path: './images/Dockerfile' } };
  expect(await check('docker.build', USUAL['docker.build'])).toHaveLength(1);
  expect(await check('docker.build', USUAL['docker.build'], [edit])).toEqual([]);
});

test("podman's defaults are changed only on a machine where they fail", () => {
  const limits = 'Max processes  900  900  processes\nMax open files  10  20  files\n';
  const usual = { linux: true, systemd: true, hybridCgroups: false, root: false, runc: '/runc', limits };
  expect(engineQuirks('podman', { ...usual, mostProcesses: 500 })).toEqual({
    global: [],
    start: ['--http-proxy=false'],
  });
  expect(
    engineQuirks('podman', { ...usual, systemd: false, hybridCgroups: true, root: true, mostProcesses: 500 }),
  ).toEqual({
    global: ['--runtime=/runc', '--cgroup-manager=cgroupfs', '--events-backend=file'],
    start: ['--ulimit=nofile=20:20', '--ulimit=nproc=500:500', '--http-proxy=false'],
  });
});

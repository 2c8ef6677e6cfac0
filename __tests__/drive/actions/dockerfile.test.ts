import { expect, test } from '@jest/globals';
import { matchesImage, nameToPull } from '../../../src/drive/actions/container/image-name.js';
import { planBuild } from '../../../src/drive/actions/container/plan-build.js';
import { TestRepo } from '../../support/repo.js';
import { tempDir } from '../../support/temp-dir.js';
import { problemsLike } from './harness.js';

const DIGEST = `@sha256:${'a'.repeat(64)}`;
const RULES = {
  allowed_base_images: ['ok', 'nvidia/cuda:*'],
  context_roots: ['.'],
  allow_remote_add: false,
  pull: false,
};

async function refusals(text, request = {}, rules = {}) {
  const { dir } = new TestRepo(tempDir()).write({ Dockerfile: text });
  const usual = { context_path: '.', dockerfile_path: null, image_tag: 'app', build_args: {}, cuda_arch: null };
  return (await planBuild(dir, { ...usual, ...request }, { ...RULES, ...rules }, ['acme/built:1'])).refusals;
}

test.each([
  'FROM scratch',
  '\uFEFFfrom docker.io/library/ok:1\r\nRUN true\r\n',
  'FROM localhost/acme/built:1',
  'ARG A=o\nARG B="${A}k" C\nFROM $B:${C:-1}',
  'FROM --platform=$BUILDPLATFORM ok AS one\nFROM one\nCOPY --from=one --chown=1 a b\nCOPY --link --from=0 a b',
  'ARG A=ok\nFROM ok\nARG A\nRUN --mount=type=cache,target=/c --mount=from=$A,target=/m true --from=bad',
  'FROM ok\n# FROM bad\nADD a.tar /\nRUN python <<END\nfrom bad import thing\nEND\n',
])('%j is allowed', async (text) => expect(await refusals(text)).toEqual([]));

test.each([
  ['FROM ok\nFROM bad', 2],
  ['ARG A=bad\nFROM ok\nARG A=ok\nFROM $A', 4],
  ['FROM \\\n# a comment\n b\\\nad', 1],
  ['# escape=`\nFROM ok\nRUN echo \\\nFROM bad', 4],
  ['FROM ok\nCOPY --from=bad a b', 2],
  ['FROM ok\ncopy --chown=1 \\\n --from="bad" a b', 2],
  ['FROM ok\nCOPY --from=later a b\nFROM ok AS later', 2],
  ['FROM bad AS bad', 1],
  ['FROM ok\nRUN --mount=type=bind,FROM=bad,target=/m true', 2],
  ['FROM ok\nARG M=x,from=bad\nRUN --mount=target=$M true', 3],
  ['FROM ok\nARG A=ok\nENV A=bad\nCOPY --from=$A a b', 4],
  ['FROM ok\nCOPY --from=${FROM_THE_BASE:-ok} a b', 2],
  ['FROM ok\nONBUILD COPY --from=bad a b', 2],
  ['# syntax=bad/front:1\nFROM ok', 1],
  ['FROM ok\nRUN cat <<END\nFROM bad\nEND', 3],
  ['ARG A=okay\nFROM ${A%ay}', 2],
  ['FROM oci-archive:ok', 1],
  ['FROM acme/built:2', 1],
])('%j is refused on line %d', async (text, line) => {
  expect(await refusals(text)).toEqual([expect.stringMatching(`^Dockerfile:${line}: .*allowed_base_images`)]);
});

test('a build argument counts in place of the default', async () => {
  expect(await refusals('ARG A=ok\nFROM $A', { build_args: { A: 'bad' } })).toEqual([expect.stringContaining('bad')]);
});

test.each([
  ['ADD https://example.com/a /', 'allow_remote_add'],
  ['ADD --chmod=1 ["a", "https://example.com/a", "/"]', 'allow_remote_add'],
  ['ADD git@example.com:a.git /', 'allow_remote_add'],
  ['ARG U=https://example.com\nADD $U/a /', 'allow_remote_add'],
  ['FROM --platform=linux/arm64 ok', 'pull'],
])('%j needs %s', async (text, key) => {
  expect(await refusals(`FROM ok\n${text}`)).toEqual([expect.stringContaining(`set ${key}: true`)]);
  expect(await refusals(`FROM ok\n${text}`, {}, { [key]: true })).toEqual([]);
});

test.each(['--network=host', '--security=insecure', '--device=gpu'])('RUN %s is refused', async (flag) => {
  expect(await refusals(`FROM ok\nRUN ${flag} true`)).toEqual([expect.stringContaining('isolation')]);
});

test.each(['FROM ok\n\fFROM bad', '#\u0085syntax=bad\nFROM ok', '{"syntax": "bad"}'])(
  '%j, which parsers read differently, is refused',
  (text) => expect(refusals(text)).rejects.toThrow('plain Dockerfile'),
);

test.each([
  ['11.7.1', '', { cuda_arch: ['sm_89'] }, 'too old for sm_89. Use a base with CUDA 11.8'],
  ['11.8.0', '', { cuda_arch: ['sm_89'] }, null],
  ['9.2', '', { image_tag: 'acme/cuda:sm89' }, 'too old for sm_89'],
  ['13.0.2', 'RUN nvcc -arch=sm_70 a.cu', {}, 'too new for sm_70'],
  ['13.0.2', 'RUN nvcc -arch=sm_70 a.cu', { cuda_arch: ['sm_89'] }, null],
  ['12.6.0', 'ARG A=sm_89\nRUN nvcc -arch=$A', { build_args: { A: 'sm_120' } }, 'too old for sm_120'],
  ['12.6.0', 'ENV TORCH_CUDA_ARCH_LIST="8.9 12.0+PTX"', {}, 'too old for sm_120'],
  ['13.0.2', 'RUN cmake -DCMAKE_CUDA_ARCHITECTURES="89;61" -j 52', {}, /too new for sm_61[^_]*, or/],
])('CUDA %s with %j and %j: %s', async (version, rest, request, why) => {
  const found = await refusals(`FROM nvidia/cuda:${version}-devel-ubuntu22.04\n${rest}`, request);
  expect(found).toEqual(problemsLike(why));
});

test.each([
  ['ubuntu', 'index.docker.io/library/ubuntu:24.04', true],
  ['docker.io/library/ubuntu:latest', 'ubuntu', true],
  ['acme/*', 'localhost/acme/app:1', true],
  ['acme/*', 'acme/a/b', false],
  ['acme/**', 'acme/a/b', true],
  ['nvidia/cuda:*', 'other.test/nvidia/cuda:13', false],
  ['*/cuda', 'other.test/cuda', false],
  ['nvidia/cuda', 'localhost:5000/nvidia/cuda', false],
  ['other.test:5000/a:1.*', 'other.test:5000/a:1.2', true],
  ['nvidia/cuda:*', `nvidia/cuda:13${DIGEST}`, true],
  ['nvidia/cuda:13*', `nvidia/cuda:13${DIGEST}`, false],
  [`nvidia/cuda${DIGEST}`, 'nvidia/cuda:13', false],
])('%s matches %s: %s', (pattern, name, wanted) => expect(matchesImage(pattern, name)).toBe(wanted));

test('a short name is pulled from Docker Hub alone, and a local one never', () => {
  expect(nameToPull('ubuntu:24.04', ['ubuntu'])).toBe('docker.io/library/ubuntu:24.04');
  expect(nameToPull('localhost/acme/a', ['acme/*'])).toBeNull();
  expect(nameToPull('acme/a', ['localhost/acme/*'])).toBeNull();
});

// oxlint-disable jest/no-standalone-expect -- the rule does not know a test that is skipped on a condition
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { toolchainEnv } from '../sandbox/open-test-shell.js';
import { driveProject } from '../support/drive.js';
import { run } from '../support/run-bundle.js';
import { slowTestWith } from '../support/tools.js';
import { EXAMPLE, driveJson, exampleRepo } from './actions/example-repo.js';
import { ENGINE_TOOLS, privateEngine } from './actions/private-engine.js';

const WORKFLOW = `${EXAMPLE}/drive.yaml`;

test("the example's tests fail as it is checked out, and its fixtures have no exec bits", async () => {
  const repo = exampleRepo();
  const { code, stderr } = await run('bash', [`${EXAMPLE}/tests/run.sh`], { cwd: repo.dir });
  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining('the kernel has not been built') });
  expect(repo.git('ls-files', '--stage', '*-cli').match(/^\d+/gm)).toEqual(['100644', '100644']);
});

slowTestWith('bwrap', 'cargo')('the example compiles its kernel once, and passes in two sandboxes', async () => {
  const repo = exampleRepo();
  const first = await driveJson(repo, ['run', WORKFLOW], toolchainEnv());
  expect(first).toMatchObject({ code: 0, report: { status: 'completed', reason: null } });
  const outputs = first.report.steps.map(({ output }) => output);
  expect(outputs).toEqual(Array(2).fill(expect.stringContaining('ok: ready-cli\nok: expired-cli')));
  const distinct = (pattern, texts) => new Set(texts.map((text) => pattern.exec(text)[1])).size;
  expect(distinct(/^in (.+)/m, outputs)).toBe(2);
  expect(distinct(/build (\w+)/, outputs)).toBe(1);
  expect(first.stderr).toContain('bubblewrap');
  expect(repo.git('diff', 'HEAD', first.report.result)).toBe('');
  expect(repo.git('status', '--porcelain', '--ignored')).toBe('');

  // Without the preparation that restores the exec bits, the same tests fail, on the kernel that is cached.
  const text = readFileSync(join(repo.dir, WORKFLOW), 'utf8');
  repo.commit('Prepare less', { [WORKFLOW]: text.replace(/^( +)cwd:/m, '$1prepare: [kernel]\n$&') });
  const second = await driveJson(repo, ['run', WORKFLOW], toolchainEnv());
  const [assess] = second.report.steps;
  expect(second.code).toBe(1);
  expect(assess).toMatchObject({ status: 'failed', output: expect.stringContaining('Permission denied') });
  expect(distinct(/build (\w+)/, [...outputs, assess.output])).toBe(1);
});

slowTestWith(...ENGINE_TOOLS)('a run builds an image on a local base, and waits until it is healthy', async () => {
  const dockerfile = `FROM busybox-base:1
RUN echo built > /built
HEALTHCHECK --interval=1s --start-period=100s CMD test -e /ready
CMD sleep 1 && echo ready > /ready && sleep 600
`;
  const params = { image: 'acme/service:1', wait_for_health: true, command: ['cat', '/built', '/ready'] };
  const { drive } = driveProject([{ name: 'smoke', type: 'deterministic', action: 'container.run', params }], {
    files: { 'image/Dockerfile': dockerfile },
    prepare: [{ name: 'image', action: 'docker.build', params: { context_path: 'image', image_tag: params.image } }],
    policy: {
      actions: [
        { type: 'docker.build', image_tag_allowlist: 'acme/*', allowed_base_images: 'busybox-base', network: false },
        { type: 'container.run', allowed_images: 'acme/*', allowed_commands: 'cat' },
      ],
    },
  });
  const engine = privateEngine();
  try {
    engine.importBusybox('localhost/busybox-base:1');
    const result = await drive(undefined, engine.env);
    expect(result).toMatchObject({
      code: 0,
      report: { reason: null },
      steps: { smoke: { output: expect.stringContaining('built\nready') } },
    });
    const names = engine.podman('images', '--format={{.Repository}}').split('\n').sort();
    expect(names).toEqual(['localhost/acme/service', 'localhost/busybox-base']);
    expect(engine.containers()).toBe('');
  } finally {
    engine.close();
  }
});

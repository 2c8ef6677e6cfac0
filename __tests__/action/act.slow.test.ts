// oxlint-disable jest/no-standalone-expect -- the rule does not know a test that is skipped on a condition
import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { TOKENS } from '../support/github-server.js';
import { createRepo } from '../support/repo.js';
import { bundleDir, projectRoot, run } from '../support/run-bundle.js';
import { cleanEnv, tempDir } from '../support/temp-dir.js';
import { BLOCKED, openPull } from './workflow-run.js';

const required = process.env.REVIEW_SWARM_REQUIRE_TOOLS === '1';
const onPath = (program) => spawnSync('sh', ['-c', `command -v ${program}`], { env: cleanEnv() }).status === 0;
const testWith = (program) => (required || onPath(program) ? test : test.skip);

/** A checkout of the Action with a fresh bundle, plus `files`. */
function checkOut(files) {
  const checkout = createRepo(files);
  for (const path of ['action.yml', 'package.json', 'lenses']) {
    cpSync(join(projectRoot, path), join(checkout.dir, path), { recursive: true });
  }
  cpSync(bundleDir(), join(checkout.dir, 'dist'), { recursive: true });
  return checkout;
}

testWith('actionlint')('actionlint passes our workflows and those that users copy (needs actionlint)', async () => {
  const folder = join(projectRoot, 'examples/workflows');
  // As a local action, so that its inputs are checked against action.yml.
  const examples = readdirSync(folder).map((name) => [
    `.github/workflows/example-${name}`,
    readFileSync(join(folder, name), 'utf8').replaceAll('OWNER/review-swarm@main', './'),
  ]);
  const { dir } = checkOut(Object.fromEntries(examples));
  cpSync(join(projectRoot, '.github/workflows'), join(dir, '.github/workflows'), { recursive: true });
  expect(await run('actionlint', [], { cwd: dir })).toMatchObject({ code: 0, stdout: '' });
});

testWith('act')('act runs the Action against the loopback GitHub (needs act)', async () => {
  const { github, head, pullEvent, bodies } = await openPull(BLOCKED);
  const workflow = `
on: pull_request
jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7 # act copies the folder in its place
      - { id: swarm, uses: ./, with: { model: none } }
      - if: always()
        run: test -s '\${{ steps.swarm.outputs.report }}' && echo 'verdict is \${{ steps.swarm.outputs.verdict }}.'
`;
  const { dir } = checkOut({ '.github/workflows/gate.yml': workflow, 'event.json': JSON.stringify(pullEvent()) });
  const variables = { ...github.env, GITHUB_SERVER_URL: github.url, GITHUB_REPOSITORY: github.name };
  const args = [
    ['pull_request', '--eventpath', 'event.json', '--secret', `GITHUB_TOKEN=${TOKENS.actions}`],
    ['--platform', 'ubuntu-latest=-self-hosted', '--container-daemon-socket', '-', '--action-offline-mode'],
    ['--no-cache-server', '--artifact-server-addr', '127.0.0.1'],
    ...Object.entries(variables).map(([name, value]) => ['--env', `${name}=${value}`]),
  ];
  const env = { ...github.env, HOME: tempDir(), ACT_DISABLE_VERSION_CHECK: '1' };
  const { code, stdout, stderr } = await run('act', args.flat(), { cwd: dir, env });
  expect(stdout + stderr).toContain('| verdict is failed.');
  expect(code).toBe(1);
  expect(github.statesOf(head)).toEqual(['pending', 'failure']);
  expect(bodies()).toHaveLength(4);
});

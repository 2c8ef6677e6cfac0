import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@jest/globals';
import { command, driveProject } from '../../support/drive.js';
import { sampledTest, slowTest } from '../../support/tiers.js';

const BUILD = { name: 'build', agent: 'builder', task: 'Build.' };
const SECRET = { SHOP_TOKEN: 'plain-words-that-no-scanner-knows', SHOP_NAME: 'The corner shop' };

function project(script, steps, { files = {}, ...file }: any = {}) {
  return driveProject(steps, {
    agents: [{ name: 'builder', model: 'command:agent.sh' }],
    files: { 'agent.sh': { executable: `#!/bin/bash\n${script}\n` }, ...files },
    ...file,
  });
}

slowTest.each([
  ['replaces the test script cannot pass with it', 'true', 1],
  ['adds to the test script passes', 'grep -q fixed state && echo more', 0],
])('a builder that %s', async (_, script, code) => {
  const manifest = (text) => JSON.stringify({ scripts: { test: text } });
  const edit = `echo '${manifest(script)}' > package.json; ${code ? '' : 'echo fixed > state'}`;
  const result = await project(edit, [BUILD, { name: 'verify', type: 'verify', dependsOn: ['build'] }], {
    files: { 'package.json': manifest('grep -q fixed state'), state: 'broken\n' },
    sandbox: { workspace: 'per-step' },
  }).drive(undefined, { npm_config_update_notifier: 'false' });
  expect(result.code).toBe(code);
  expect(result.steps.verify.output).toContain(`; grep -q fixed state\n[exit code ${code}]`);
});

sampledTest.each(['pnpm test', 'yarn test', 'bun run test'])("`%s` runs the base's test script too", async (text) => {
  const verify = { name: 'verify', type: 'verify', commands: [`echo ${text}`], dependsOn: ['build'] };
  const files = { 'package.json': '{"scripts":{"test":"exit 3"}}' };
  const { steps } = await project('echo {} > package.json', [BUILD, verify], { files }).drive();
  expect(steps.verify.reason).toContain('[exit code 3]');
});

slowTest('a verify step says when it shares its workspace with agents', async () => {
  const steps = [BUILD, { name: 'verify', type: 'verify', commands: ['true'], dependsOn: ['build'] }];
  expect((await project('true', steps).text(['run', 'drive.yaml'])).stderr).toContain('also sees the ignored files');
});

slowTest("the guard refuses a secret that the work adds, and not other variables' values", async () => {
  const script = 'echo "$SHOP_TOKEN" | tee new >> edited; echo "$SHOP_NAME" | tee name >> known';
  const files = { edited: 'text\n', known: `${'An example\n'.repeat(20)}${SECRET.SHOP_TOKEN}\n` };
  const { steps } = await project(script, [{ ...BUILD, env: Object.keys(SECRET) }], { files }).drive(undefined, SECRET);
  expect(steps.build.reason.split('\n- ').slice(1)).toEqual(
    ['edited', 'new'].map((path) => `${path} holds the value of SHOP_TOKEN, which is secret.`),
  );
});

slowTest('a run that parks for want of rounds does not carry refused work', async () => {
  const build = { ...BUILD, dependsOn: ['plan'], onFailure: { backTo: 'plan', rounds: 1 } };
  const { drive, repo } = project('echo A=1 > .env', [command('plan', 'true'), build]);
  const { report } = await drive();
  const journal = readFileSync(join(repo.dir, '.git/review-swarm/runs', report.run, 'journal.jsonl'), 'utf8');
  const entries = journal
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(entries.find(({ type }) => type === 'step-parked')).toMatchObject({ work: report.base });
});

sampledTest.each([
  ['is read-only', 'per-step', { readOnly: true }, {}],
  ['is read-only', 'shared', { readOnly: true }, {}],
  ['works where ops is ignored', 'shared', {}, { '.gitignore': 'ops\n' }],
])('the question of an agent that %s parks a %s run, until it is answered', async (_, workspace, step, files) => {
  const script = 'grep -q "Use 81" || { mkdir -p ops; echo Which port? > ops/NEEDS_HUMAN.md; }';
  const { drive } = project(script, [{ ...BUILD, ...step }], { files, sandbox: { workspace } });
  expect(await drive()).toMatchObject({ code: 75, steps: { build: { reason: 'Which port?' } } });
  expect((await drive(['answer', 'latest', 'Use 81'])).code).toBe(0);
});

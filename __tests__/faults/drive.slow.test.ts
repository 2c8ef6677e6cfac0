import { expect, jest, test } from '@jest/globals';
import { approve, plan, write } from '../drive/steps/deliberate/support.js';
import { BUILD, DELIVER, VERIFY, hostedProject } from '../drive/steps/deliver/hosted-project.js';
import { command } from '../support/drive.js';
import { installApp } from '../support/github-server.js';
import { cleanEnv } from '../support/temp-dir.js';
import { addModel, expectDriveToHold, withFaults } from './expect-drive.js';
import { action, unreachedCalls } from './in-process.js';
import { Injector, TIME_LIMIT, expectEachFault } from './matrix.js';

const { CHECKS } = await import('../../src/cli/doctor/checks.js');
const { readSetup } = await import('../../src/cli/doctor/setup.js');
const { findAppToken } = await import('../../src/github/app-token.js');

jest.setTimeout(TIME_LIMIT);

const RUN = ['run', 'drive.yaml'];
const DELIVERED = { code: 0, issues: [{ isPull: true, draft: true }], pushed: 'drive/RUN' };
const MODELS = { anthropic: 'anthropic', openai: 'openai', compatible: 'compatible:local' };
const ask = (name, dependsOn = []) => ({ name, type: 'ask', question: `Is the ${name} right?`, dependsOn });

test('a delivery from a detached HEAD opens one pull request', async () => {
  const project = await hostedProject();
  project.repo.git('checkout', '--quiet', '--detach');
  expect(await expectDriveToHold(project, RUN, { pinned: /POST .*pulls 2 (?:lost-reply|5xx) always/ })).toMatchObject(
    DELIVERED,
  );
});

test('work that is sent back after its delivery goes to the same pull request', async () => {
  const judge = command('judge', 'test $(wc -l < a.txt) = 2', { onFailure: { backTo: 'build', rounds: 2 } });
  const steps = [command('build', 'echo more >> a.txt'), VERIFY, DELIVER, { ...judge, dependsOn: ['deliver'] }];
  const clean = await expectDriveToHold(await hostedProject(steps), RUN, { lasting: /PATCH/ });
  expect(clean).toMatchObject({ ...DELIVERED, added: ['+more', '+more'] });
});

test('a park opens one issue, a second park comments once, and the end closes it', async () => {
  const project = await hostedProject([ask('plan'), ask('result', ['plan'])]);
  const stages = [];
  for (const args of [RUN, ['answer', 'latest', 'yes'], ['answer', 'latest', 'yes']]) {
    const { code, issues, comments } = await expectDriveToHold(project, args);
    stages.push(`${code} ${issues.map(({ state }) => state).join()} ${comments.length}`);
  }
  expect(stages).toEqual(['75 open 0', '75 open 1', '0 closed 2']);
});

test.each(Object.entries(MODELS))('the built-in agent runs each command once, with %s', async (provider, model) => {
  const build = { name: 'build', type: 'agent', agent: 'ann', task: 'Build it.' };
  const project = await hostedProject([build], { agents: [{ name: 'ann', model }] });
  const append = { calls: [{ name: 'run', input: { command: 'echo once >> a.txt' } }] };
  await addModel(project, provider, ({ turn }) => ['ann', turn === 0 ? append : { text: 'Done.' }]);
  // The step has no time limit, and a model that stays busy must still end it.
  const clean = await expectDriveToHold(project, RUN, { pinned: /0 1 429 always|1 1 cut-unframed always/ });
  expect(clean).toMatchObject({ code: 0, added: ['+once'] });
});

test('a deliberation and a review', async () => {
  const think = { name: 'build', type: 'deliberate', proposer: 'ann', critic: 'bob', task: 'Build it.' };
  const review = { name: 'review', type: 'review', lenses: ['history'], dependsOn: ['verify'] };
  const project = await hostedProject(
    [{ ...think, needs: ['fs.write'] }, VERIFY, review, { ...DELIVER, dependsOn: ['review'] }],
    {
      agents: ['ann', 'bob'].map((name) => ({ name, model: `anthropic:${name}` })),
    },
  );
  const answers = { ann: plan(write('a.txt')), bob: approve() };
  await addModel(project, 'anthropic', ({ model }) => [model, answers[model] ?? { text: '{"findings": []}' }]);
  const clean = await expectDriveToHold(project, RUN, { lasting: /^model/, pinned: /cut-unframed always/ });
  expect(clean).toMatchObject({ ...DELIVERED, added: ['+text'] });
  expect(clean.calls.filter(({ server }) => server === 'model')).toHaveLength(3);
});

test('a scheduled tick starts no run beside a pull request that is still open', async () => {
  const project = await hostedProject([BUILD, VERIFY, DELIVER]);
  project.remote.git('update-ref', 'refs/pull/1/head', 'main');
  project.github.addPull(1, { head: 'drive/earlier', fork: false });
  const env = cleanEnv({ ...project.env, GITHUB_WORKSPACE: project.repo.dir });
  const event = { event: 'schedule', payload: {}, inputs: { mode: 'drive', workflow: 'drive.yaml' } };
  const tick = (injector) => withFaults(project, injector, () => action(env, event));
  const clean = await tick(new Injector());
  expect(clean).toMatchObject({ code: 0, log: expect.stringContaining('is still open') });
  await expectEachFault(clean.calls, async (injector, { lasts }) => {
    const { outputs } = await tick(injector);
    expect([outputs.status, project.word('built')]).toEqual([lasts === 'once' ? clean.outputs.status : 'error', null]);
  });
});

test('doctor does not call a token good that it could not try', async () => {
  const project = await hostedProject();
  const invocation: any = { cwd: project.repo.dir, env: cleanEnv(project.env), signal: new AbortController().signal };
  const token = CHECKS.find(({ name }) => name === 'github');
  const check = (injector) =>
    withFaults(project, injector, async () => ({ said: await token.run(readSetup(invocation)).catch(String) }));
  await expectEachFault((await check(new Injector())).calls, async (injector, { lasts }) => {
    expect((await check(injector)).said).toMatch(lasts === 'once' ? /^the token reads/ : /Could not/);
  });
});

test("an App's token is made through passing faults, and never guessed", async () => {
  const project = await hostedProject();
  const env = { ...project.env, ...installApp(project.github).env };
  const request = () => ({
    repo: { owner: 'acme', name: 'shop' },
    env: { ...env },
    signal: new AbortController().signal,
  });
  const make = (injector) =>
    withFaults(project, injector, async () => ({ said: await findAppToken(request()).catch(String) }));
  await expectEachFault((await make(new Injector())).calls, async (injector, { lasts }) => {
    expect((await make(injector)).said).toMatch(lasts === 'once' ? /^ghs_/ : /Could not/);
  });
});

test('the tests above, run together, fail every line of drive and doctor that calls GitHub', () => {
  expect(unreachedCalls('drive')).toEqual([]);
});

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { command, driveProject } from '../../../support/drive.js';
import { ask, freePort, SERVER } from '../../services/counter.js';
import { hostedProject } from '../deliver/hosted-project.js';
import { COMMAND, FIX_QUIRK, FOLDER, PRICE, TESTS, testOf } from './legacy.js';

const QUIRK = `${FOLDER}/quirk.test.js`;
const MUTATE = { name: 'break', type: 'mutate', files: 'price.js', command: COMMAND };
const FREEZE = { name: 'freeze', type: 'freeze', paths: FOLDER, command: COMMAND };
const FILES = { 'price.js': PRICE, [`${FOLDER}/price.test.js`]: TESTS.strong };

function project(steps, { files = {}, agent = '', ...more }: any = {}) {
  return driveProject(steps, {
    files: { ...FILES, agent: { executable: `#!/bin/bash\ntouch "$OUTSIDE/ran"\n${agent}` }, ...files },
    agents: [{ name: 'builder', model: 'command:agent' }],
    swarm: { pattern: 'pipeline' },
    ...more,
  });
}

const BUILD = { name: 'build', agent: 'builder', task: 'Work' };

describe('mutate', () => {
  test('leaves the shared workspace as it was, even after a kill in the middle of an edit', async () => {
    const stalls = `const fs = require('fs'), word = (name) => process.env.OUTSIDE + '/' + name;
      if (price(9) !== 45) { fs.writeFileSync(word('edited'), ''); while (!fs.existsSync(word('killed'))); }`;
    const look = command('look', 'git status --short; cat price.js');
    const { spawnDrive, drive, until, outside } = project([MUTATE, look], {
      files: { [QUIRK]: testOf('stalls', stalls) },
    });
    const running = spawnDrive();
    await until('edited');
    running.child.kill('SIGKILL');
    writeFileSync(join(outside, 'killed'), '');
    await running;
    const { steps } = await drive(['resume', 'latest']);
    expect([steps.break.output, `${steps.look.output}\n`]).toEqual([expect.stringContaining('3 of 3'), PRICE]);
  });

  test.each([
    ['are red', testOf('red', 'throw new Error()'), 'must pass on the code as it is'],
    [
      "compare the code's text",
      testOf('same', `if (require('fs').statSync('price.js').size !== ${PRICE.length}) throw new Error()`),
      'only an empty line',
    ],
    [
      'only fail to load',
      `const price = require('../../price.js'); if (price(9) + price(10) !== 85) throw new Error();\n${TESTS.weak}`,
      'failed to build or load',
    ],
  ])('fails tests that %s', async (_, tests, reason) => {
    const { steps } = await project([MUTATE], { files: { [`${FOLDER}/price.test.js`]: tests } }).drive();
    expect(steps.break).toMatchObject({ status: 'failed', reason: expect.stringContaining(reason) });
  });

  test('refuses a command that cannot report test by test', async () => {
    const { steps } = await project([{ ...MUTATE, command: 'git diff --quiet' }]).drive();
    expect(steps.break.reason).toContain('starts no test runner');
  });

  test.each([
    ['prize.js', 'Did you mean price.js?'],
    ['README.md', 'No breaking edit can be made'],
  ])('cannot pass on %s, and says so before an agent is paid for', async (files, said) => {
    const { drive, word } = project([
      { ...BUILD, scope: FOLDER },
      { ...MUTATE, files },
    ]);
    const { code, stdout, stderr } = await drive();
    expect([code, word('ran'), stdout + stderr]).toEqual([2, null, expect.stringContaining(said)]);
  });

  test('fails if earlier steps have left nothing to break', async () => {
    const { steps } = await project([command('empty', 'echo > price.js'), MUTATE]).drive();
    expect(steps.break).toMatchObject({ status: 'failed', reason: expect.stringContaining('No breaking edit') });
  });
});

describe('after freeze', () => {
  test.each([
    ['an agent whose scope holds the tests', { ...BUILD, scope: ['tests', 'price.js'] }],
    ['a command', command('build', './agent')],
  ])('%s cannot edit them', async (_, step) => {
    const { steps } = await project([FREEZE, step], { agent: `echo >> ${FOLDER}/price.test.js` }).drive();
    expect(steps.build.reason).toContain(`${FOLDER}/price.test.js is frozen`);
  });

  test('a test that is switched off from the side counts as failed', async () => {
    const files = {
      'skip.json': 'false',
      [QUIRK]: `require('node:test')('quirk', { skip: require('../../skip.json') }, () => {});`,
    };
    const { steps } = await project([FREEZE, BUILD], { files, agent: 'echo true > skip.json' }).drive();
    expect(steps.build.reason).toMatch(/were skipped or not found: .*quirk/);
  });

  test('no agent is paid for while the tests fail already', async () => {
    const files = { [QUIRK]: testOf('up', `if (require('fs').existsSync(process.env.OUTSIDE + '/down')) throw 1`) };
    const { drive, word } = project([FREEZE, command('outage', 'touch "$OUTSIDE/down"'), BUILD], { files });
    expect([(await drive()).steps.build.reason, word('ran')]).toEqual([
      expect.stringContaining('before the change'),
      null,
    ]);
  });

  test('what the tests leave behind is not taken for work', async () => {
    const files = { [QUIRK]: testOf('writes', `require('fs').writeFileSync('${FOLDER}/junk', '')`) };
    const { drive, repo } = project([FREEZE, BUILD], { files, agent: 'echo // >> price.js' });
    expect(repo.git('diff', '--name-only', 'HEAD', (await drive()).report.result)).toBe('price.js');
  });

  test('a delivery refuses what a parallel step did to them', async () => {
    const beside = command('beside', `echo >> ${FOLDER}/price.test.js`);
    const deliver = { name: 'deliver', type: 'deliver', dependsOn: ['freeze', 'beside'] };
    const file = { swarm: { maxConcurrency: 1 }, sandbox: { workspace: 'per-step' } };
    const { steps } = await project([beside, FREEZE, deliver], file).drive();
    expect(steps.deliver.reason).toContain('not as the step freeze froze them');
  });

  test('a file that the base branch adds to their folder meanwhile does not stop the delivery', async () => {
    const steps = [
      FREEZE,
      command('build', 'echo // >> price.js'),
      { name: 'verify', type: 'verify', commands: [] },
      { name: 'deliver', type: 'deliver' },
    ];
    const { repo, run, remote, branches } = await hostedProject(steps, {
      files: FILES,
      swarm: { pattern: 'pipeline' },
    });
    const tip = repo.commit('Add a test', { [QUIRK]: TESTS.quirk });
    repo.git('push', '--quiet', 'origin', 'main');
    repo.git('reset', '--quiet', '--hard', 'HEAD^');
    expect((await run()).report.reason).toBeNull();
    expect(remote.git('rev-parse', `${branches()}^`)).toBe(tip);
  });

  test('a later round does not thaw them, and a retry from before does', async () => {
    const write = command('write', `echo // >> ${FOLDER}/price.test.js`);
    const back = command('back', '[ -e "$OUTSIDE/once" ] || ! touch "$OUTSIDE/once"', {
      onFailure: { backTo: 'write' },
    });
    const { drive } = project([write, FREEZE, back, { name: 'deliver', type: 'deliver' }]);
    expect((await drive()).steps.write.reason).toContain('is frozen');
    expect((await drive(['retry', 'latest', '--from', 'write'])).report.status).toBe('completed');
  });
});

describe('thaw', () => {
  const thaw = (agent, offers = [{ title: 'NaN', file: QUIRK }]) =>
    project([FREEZE, { name: 'thaw', type: 'thaw', offers: '{{offers}}' }, { ...BUILD, retires: QUIRK }], {
      vars: { offers: JSON.stringify(offers) },
      files: { [QUIRK]: TESTS.quirk },
      agent,
    });

  test.each([
    ['yes, but keep it for now', FIX_QUIRK, 'Nobody has allowed'],
    ['yes', 'echo // >> price.js', 'still pass'],
    ['yes', `${FIX_QUIRK}; echo > ${QUIRK}`, 'is frozen'],
    ['yes', `${FIX_QUIRK}; sed -i s/5/6/ price.js`, 'no longer pass'],
  ])('after "%s", the work `%s` is refused', async (answer, agent, reason) => {
    const { drive } = thaw(agent);
    expect((await drive()).report.question.text).toContain('nothing costs NaN');
    expect((await drive(['answer', 'latest', answer])).steps.build.reason).toContain(reason);
  });

  test('a later round goes on without a file that was retired, and does not ask again', async () => {
    const back = command('back', '[ -e "$OUTSIDE/once" ] || ! touch "$OUTSIDE/once"', {
      onFailure: { backTo: 'tidy' },
    });
    const offers = JSON.stringify([{ title: 'NaN', file: QUIRK }]);
    const steps = [
      FREEZE,
      command('tidy', 'echo // >> price.js'),
      { name: 'thaw', type: 'thaw', offers: '{{offers}}' },
      { ...BUILD, retires: QUIRK },
      back,
    ];
    const { drive } = project(steps, { vars: { offers }, files: { [QUIRK]: TESTS.quirk }, agent: FIX_QUIRK });
    await drive();
    const { report, steps: after } = await drive(['answer', 'latest', 'yes']);
    expect([report.status, after.thaw.output]).toEqual(['completed', 'Approved and removed earlier: NaN']);
  });

  test.each([
    [[FOLDER], 'holds all the frozen tests'],
    [['price.js'], 'holds no frozen test'],
    [[QUIRK, QUIRK], 'offered for something else too'],
  ])('nobody is asked about %j', async (files, why) => {
    const offers = files.map((file) => ({ title: 'NaN', file }));
    const { steps } = await thaw('', offers).drive();
    expect(steps.thaw.output.split('\n')).toEqual(files.map(() => expect.stringContaining(why)));
  });
});

describe('tests that reach the code through a service', () => {
  async function served(steps, agent = '') {
    const port = await freePort();
    const files = {
      'ask.sh': SERVER['ask.sh'],
      'shop.js': `const price = require('./price.js');
        require('node:http').createServer((_, reply) => reply.end([9, 10].map((n) => price(n)) + '\\n')).listen(${port}, '127.0.0.1');`,
      [`${FOLDER}/price.test.js`]: `require('node:test')('serves', () =>
        require('node:assert').equal(String(require('node:child_process').execSync('${ask(port)}')).trim(), '45,40'));`,
    };
    const services = [{ name: 'shop', command: 'node shop.js', ready: ask(port) }];
    return (await project(steps, { files, services, agent }).drive()).steps;
  }

  test('see each edit of a `mutate` step', async () => {
    expect((await served([MUTATE])).break.output).toContain('3 of 3');
  });

  test('see each change after `freeze`, and one that they fail is undone', async () => {
    const build = { ...BUILD, task: 'Apply {{item}}', forEach: ['BREAK', 'TIDY'], onItemFailure: 'undo' };
    const agent = 'if grep -q BREAK; then sed -i s/5/6/ price.js; else echo // >> price.js; fi';
    expect((await served([FREEZE, build], agent)).build.items).toMatchObject([
      { status: 'undone', reason: expect.stringContaining('no longer pass') },
      { status: 'completed' },
    ]);
  });
});

// oxlint-disable jest/no-standalone-expect -- the rule does not know a test that is skipped on a condition
import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import { command, driveProject, waitFor } from '../../support/drive.js';
import { slowTest } from '../../support/tiers.js';
import { slowTestWith, testWith } from '../../support/tools.js';
import { isRunning } from '../actions/private-engine.js';
import { actionsOf } from '../export/run-jobs.js';
import { SERVER, ask, freePort, server } from './counter.js';

const project = (steps, services, more = {}) => driveProject(steps, { services, files: SERVER, ...more });
const ISOLATED = { sandbox: { isolation: 'bubblewrap', workspace: 'per-step' } };
const idle = (name, more = {}) => ({
  name,
  command: `touch "$TMPDIR/${name}"; echo ${name} >>"$OUTSIDE/started"; sleep 600`,
  ready: `grep -qx ${name} "$OUTSIDE/started" && test -e "$TMPDIR/${name}"`,
  ...more,
});

test('a step gets all services, or those that it lists, in the order of the file', async () => {
  const steps = [
    command('all', 'true'),
    command('some', 'true', { dependsOn: ['all'], services: ['b'] }),
    command('none', 'true', { dependsOn: ['some'], services: [] }),
    { name: 'ask', type: 'ask', question: 'Go on?', dependsOn: ['none'] },
  ];
  const { drive, word } = project(steps, [idle('a'), idle('b')]);
  expect((await drive()).statuses).toEqual(['completed', 'completed', 'completed', 'parked']);
  expect(word('started')).toBe('a\nb\nb\n');
});

testWith('bwrap', 'nsenter')('with no network, the command and its verification reach the same server', async () => {
  const verification = { type: 'custom', value: `test "$(${ask(6399)})" = 2` };
  const step = command('use', `${ask(6399)}; tail -n +3 /proc/net/dev | cut -d: -f1`, { network: false, verification });
  const { steps } = await project([step], [server('{{port}}')], { ...ISOLATED, vars: { port: 6399 } }).drive();
  expect(steps.use.status).toBe('completed');
  expect(steps.use.output.split(/\s+/).filter(Boolean)).toEqual(['1', 'lo']);
});

slowTestWith('bwrap', 'nsenter')('parallel steps on one port each have their own server', async () => {
  const port = await freePort();
  const use = (name, network) => command(name, `${ask(port)}; sleep 0.3; ${ask(port)}`, { network });
  const steps = [use('a', true), use('b', true), use('c', false), use('d', false)];
  const { report } = await project(steps, [server(port)], ISOLATED).drive();
  expect(report.steps.map(({ output }) => output.trim())).toEqual(Array(4).fill('1\n2'));
});

slowTestWith('bwrap', 'nsenter')('a baseline reaches the services with the commands of an offline verify', async () => {
  const port = await freePort();
  const verify = { name: 'verify', type: 'verify', commands: [ask(port)], network: false, dependsOn: ['base'] };
  const { steps } = await project([{ name: 'base', type: 'baseline' }, verify], [server(port)], ISOLATED).drive();
  expect(steps.base.output).toContain('is green');
  expect(steps.verify.status).toBe('completed');
});

test('a service that is never ready fails the step with its log and the last check', async () => {
  const never = { name: 'db', command: 'echo no licence; sleep 600', ready: 'echo refused; false', timeoutMs: 1000 };
  const { drive, word } = project([command('use', 'touch "$OUTSIDE/ran"')], [never]);
  const { code, steps } = await drive();
  expect([code, word('ran')]).toEqual([1, null]);
  expect(steps.use.reason).toMatch(/service db was not ready after 1 s.*refused.*Its log ends with:\nno licence/s);
});

test('a service that dies ends the step, and the next attempt has a new one', async () => {
  const dies = { name: 'db', ready: 'rm "$TMPDIR/up"' };
  const script = `touch "$TMPDIR/up"; ${waitFor('first')}; mkdir "$OUTSIDE/died" || sleep 600; echo out of memory; exit 3`;
  const step = command('use', '[ -e "$OUTSIDE/died" ] || { touch "$OUTSIDE/first"; sleep 600; }');
  const alone = await project([step], [{ ...dies, command: script }]).drive();
  expect(alone.steps.use.reason).toMatch(/service db exited with code 3 while it was in use.*out of memory/s);
  const twice = await project([{ ...step, retries: 1 }], [{ ...dies, command: script }]).drive();
  expect(twice.statuses).toEqual(['completed']);
});

slowTest('a step whose last command ends the service does not pass', async () => {
  const port = await freePort();
  const { steps } = await project([command('use', `${ask(port, 'die')} || true`)], [server(port)]).drive();
  expect(steps.use.reason).toMatch(/exited with code 7 while it was in use.*told to die/s);
});

test('another program on the port is not taken for the service', async () => {
  const stranger = createServer((_, response) => response.end('0')).listen(0, '127.0.0.1');
  await once(stranger, 'listening');
  const { port }: any = stranger.address();
  const { steps } = await project([command('use', ask(port))], [server(port)])
    .drive()
    .finally(() => stranger.close());
  expect(steps.use.reason).toMatch(/was not started: .* passes without it, so another program may have its port/);
});

slowTest('a killed runner leaves no service, and the resumed step has a new one', async () => {
  const port = await freePort();
  const step = command('use', `${ask(port)}; [ ! -e "$OUTSIDE/asked" ] || exit 0; touch "$OUTSIDE/asked"; sleep 600`);
  const { spawnDrive, drive, until } = project([step], [server(port)]);
  const running = spawnDrive(['run', 'drive.yaml', '--id', 'killed']);
  await until('asked');
  running.child.kill('SIGKILL');
  await running;
  while (isRunning(`server.js\0${port}`)) await sleep(50);
  expect((await drive(['resume', 'killed'])).steps.use).toMatchObject({ status: 'completed', output: '1' });
});

slowTest('an exported job starts its services', async () => {
  const port = await freePort();
  const { repo, text } = project([command('use', `${ask(port)} >count`)], [server(port)]);
  expect((await text(['export', 'drive.yaml'])).code).toBe(0);
  const actions = actionsOf(repo);
  await actions.all();
  repo.git('fetch', actions.fileOf('result', 'work.bundle'), 'refs/review-swarm/*:refs/review-swarm/*');
  expect(repo.git('show', `${actions.record('result').work}:count`)).toBe('1');
});

test('drive check names every fault in the services', async () => {
  const services = [
    { name: 'a', command: 'sleep 9' },
    { name: 'b', command: 'no-such-server', ready: 'echo {{prot}}' },
    { name: 'c', compose: 'compose.yaml' },
    { name: 'd', compose: '../compose.yaml' },
    { name: 'e' },
  ];
  const steps = [command('one', 'true'), command('two', 'true', { services: ['z'] })];
  const { code, stdout, stderr } = await project(steps, services).text(['check', 'drive.yaml']);
  expect(code).toBe(2);
  for (const said of [
    'This service needs "ready"',
    '"no-such-server" is not on PATH',
    '{{prot}} is not a known variable',
    'container.run is refused',
    'a path inside the workspace',
    'needs a "command" or a "compose" file',
    'Unknown service "z"',
  ])
    expect(stdout + stderr).toContain(said);
});

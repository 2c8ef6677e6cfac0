// oxlint-disable jest/no-standalone-expect -- the rule does not know a test that is skipped on a condition
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, expect } from '@jest/globals';
import { command, driveProject } from '../../support/drive.js';
import { testWith } from '../../support/tools.js';
import { ENGINE_TOOLS, privateEngine } from '../actions/private-engine.js';
import { SERVER, ask, freePort } from './counter.js';

const declare = testWith(...ENGINE_TOOLS, 'docker-compose', 'aardvark-dns', 'bwrap', 'nsenter');
const check = (name, body) => declare(name, body, 180_000);
let engine;
afterEach(() => {
  engine?.close();
  engine = null;
});

const BOX = 'localhost/box:1';
const PAGE = 'busybox wget -qO- http://127.0.0.1/page';
const web = (port, more = {}) => ({
  image: BOX,
  command: ['sh', '-c', 'echo serving; exec busybox httpd -f -p 80 -h /site'],
  ports: [`${port}:80`],
  volumes: ['./site:/site'],
  healthcheck: { test: ['CMD', 'sh', '-c', PAGE], interval: '200ms', retries: 20 },
  ...more,
});

function project(steps, compose, { service = {}, ...more }: any = {}) {
  if (!engine) (engine = privateEngine()).importBusybox(BOX);
  const made = driveProject(steps, {
    sandbox: { isolation: 'bubblewrap', workspace: 'per-step' },
    policy: { actions: [{ type: 'container.run', allowed_images: ['box', 'absent'] }] },
    services: [{ name: 'stack', compose: 'compose.yaml', timeoutMs: 150_000, ...service }],
    files: { ...SERVER, 'site/page': 'hello\n', 'compose.yaml': JSON.stringify(compose) },
    ...more,
  });
  const env = { ...engine.env, PATH: `${engine.env.PATH}:/usr/bin`, REVIEW_SWARM_ENGINE: 'podman', TOKEN: 'mine' };
  return { ...made, env, run: () => made.drive(undefined, env) };
}

const left = () =>
  engine.containers() +
  engine.podman('volume', 'ls', '-q') +
  engine.podman('network', 'ls', '-q').replace('podman', '');

check('steps with and without the network reach a stack on loopback, and nothing of it is left', async () => {
  const port = await freePort();
  const made =
    'echo "$$(busybox wget -qO- http://back/page) ${WHO} [${TOKEN:-}$$TOKEN] routes=$$(busybox ip route | busybox grep -c default)"';
  const compose = {
    services: {
      back: web(0, { ports: [] }),
      seed: {
        image: BOX,
        command: ['sh', '-c', `${made} >/site/page`],
        environment: ['TOKEN'],
        volumes: ['data:/site'],
        depends_on: { back: { condition: 'service_healthy' } },
      },
      front: web(port, {
        volumes: ['data:/site'],
        depends_on: { seed: { condition: 'service_completed_successfully' } },
      }),
    },
    volumes: { data: {} },
  };
  const steps = [
    command('on', ask(port, 'page')),
    command('off', ask(port, 'page'), { network: false, dependsOn: ['on'] }),
  ];
  const { report, stderr } = await project(steps, compose, { service: { env: { WHO: 'you' } } }).run();
  expect(report?.steps.map(({ reason, output }) => reason ?? output) ?? stderr).toEqual(
    Array(2).fill('hello you [] routes=0'),
  );
  expect(left()).toBe('');
});

check('a container that dies, or is unhealthy, fails the step with its log', async () => {
  const script = 'busybox httpd -p 80 -h /site; busybox nc -l -p 81; echo out of memory; exit 3';
  const dying = web(8080, { command: ['sh', '-c', script], ports: ['8081:81'] });
  const step = command('use', 'echo >/dev/tcp/127.0.0.1/8081; sleep 600', { network: false });
  const died = await project([step], { services: { web: dying } }).run();
  expect(died.steps.use.reason).toMatch(
    /lost its container web \(exit code 3\) while it was in use.*web \| out of memory/s,
  );

  const healthcheck = { test: ['CMD', 'sh', '-c', 'echo no table; test -f /absent'], interval: '200ms', retries: 1 };
  const sick = await project([step], { services: { web: web(8080, { healthcheck }) } }).run();
  expect(sick.steps.use.reason).toMatch(/did not start.*unhealthy.*web \| serving.*no table/s);
  expect(left()).toBe('');
});

check('the file is judged as the workspace has it, and nothing is pulled', async () => {
  const edits = {
    privileged: [{ privileged: true }, 'services.web.privileged is not allowed'],
    link: [{ volumes: ['./out:/site'] }, 'leads outside the workspace'],
    absent: [{ image: 'absent:1' }, "the policy's pull is false"],
    unchecked: [{ healthcheck: undefined }, 'Nothing says when its container web is ready'],
  };
  const steps = Object.entries(edits).flatMap(([name, [edit]]) => {
    const text = JSON.stringify({ services: { web: web(8080, edit) } });
    return command(name, 'exit 1', { network: false, prepare: [name], text });
  });
  const prepare = steps.map(({ name, text }) => ({
    name,
    command: `ln -sfn "$BUILD_DIR" out; printf %s "$TEXT" >compose.yaml`,
    env: { TEXT: text.replaceAll('}}', '} }').replaceAll('}}', '} }') },
  }));
  const plain = steps.map(({ text: _text, ...step }) => step);
  const more = { prepare, errorHandling: { strategy: 'continue' } };
  const ran = await project(plain, { services: { web: web(8080) } }, more).run();
  for (const [name, [, said]] of Object.entries(edits)) expect(ran.steps[name].reason).toContain(said);
  expect(left()).toBe('');
});

check('drive check reads the file through Compose', async () => {
  const { text, env } = project([command('use', 'true')], { services: { web: web(8080, { pid: 'host' }) } });
  const { code, stdout, stderr } = await text(['check', 'drive.yaml'], env);
  expect(code).toBe(2);
  expect(stdout + stderr).toContain('compose.yaml: services.web.pid is not allowed');
});

check('a killed runner leaves no container', async () => {
  const step = command('use', 'touch "$OUTSIDE/up"; sleep 600');
  const compose = { services: { web: web(await freePort()) } };
  const { spawnDrive, until, env } = project([step], compose, { sandbox: {} });
  const running = spawnDrive(undefined, env);
  await Promise.race([until('up'), running]);
  expect(left()).not.toBe('');
  running.child.kill('SIGKILL');
  await running;
  while (left() !== '') await sleep(300);
});

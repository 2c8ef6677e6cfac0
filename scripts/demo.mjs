// Makes a small repository with a telling history in a temporary folder, and reviews a branch of it.
// Arguments go to `review-swarm lens`. Unless they name a model, only the probes run, so no key is spent.
// Where bubblewrap works, the review also proves: it runs the repository's tests, which need nothing but Node.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const dir = mkdtempSync(join(tmpdir(), 'review-swarm-demo-'));
const outsideGit = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_')));
let daysAgo = 90;

function git(...args) {
  const date = new Date(Date.now() - daysAgo * 86_400_000).toISOString();
  const settings = { GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' };
  const env = { ...outsideGit, ...settings, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
  const identity = ['-c', 'user.name=Demo', '-c', 'user.email=demo@example.invalid'];
  return execFileSync('git', [...identity, ...args], { cwd: dir, env, encoding: 'utf8' }).trim();
}

function commit(message, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), text);
  }
  daysAgo -= 14;
  git('add', '--all');
  git('commit', '--quiet', '--message', message);
  return git('rev-parse', 'HEAD');
}

const chargeOnce = `import { gateway } from './gateway.js';

export async function charge(order) {
  return gateway.post('/charges', { amount: order.total, card: order.card });
}
`;
const chargeWithRetries = `import { gateway } from './gateway.js';

export async function charge(order) {
  for (let attempt = 1; ; attempt++) {
    const reply = await gateway.post('/charges', { amount: order.total, card: order.card });
    if (reply.status !== 'timeout' || attempt === 3) return reply;
    await gateway.backOff(attempt * 500);
  }
}
`;
const checkout = (notify) => `import { charge } from './charge.js';
import { gateway } from './gateway.js';

export async function checkout(order) {
  const payment = await charge(order);
${notify}
  return payment;
}
`;
const gateway = `import { setTimeout } from 'node:timers/promises';

export const gateway = {
  post: async (path, body) => (await fetch(process.env.GATEWAY + path, { method: 'POST', body })).json(),
  backOff: (milliseconds) => setTimeout(milliseconds),
};
`;
const receipt = "await gateway.post('/receipts', { to: order.email, payment });";
const shipping = (comparison) => `const FREE_FROM = 50;

export function shipping(total) {
  return total ${comparison} FREE_FROM ? 0 : 5;
}
`;
const shippingTests = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { shipping } from '../src/shipping.js';

test('a small order pays for shipping', () => assert.equal(shipping(20), 5));
`;
// It was meant to test the fix, and passes without it.
const idleTest = "test('shipping is free from 50', () => assert.equal(shipping(60), 0));\n";
const checkoutTests = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { checkout } from '../src/checkout.js';
import { gateway } from '../src/gateway.js';

function answer(t, reply) {
  const backOff = t.mock.method(gateway, 'backOff', async () => {});
  t.mock.method(gateway, 'post', async (path) => reply(path));
  return () => backOff.mock.calls.map((call) => call.arguments[0]);
}

test('a charge that times out is tried three times', async (t) => {
  const waits = answer(t, () => ({ status: 'timeout' }));
  assert.deepEqual(await checkout({ total: 20 }), { status: 'timeout' });
  assert.deepEqual(waits(), [500, 1000]);
});

test('a receipt that cannot be sent does not fail the checkout', async (t) => {
  const waits = answer(t, (path) => (path === '/receipts' ? Promise.reject(new Error('down')) : { status: 'paid' }));
  assert.deepEqual(await checkout({ total: 20 }), { status: 'paid' });
  assert.deepEqual(waits(), []);
});
`;

git('init', '--quiet', '--initial-branch=main');
commit('Take payments', {
  'package.json': '{ "name": "shop", "private": true, "type": "module" }\n',
  '.review-swarm/config.yaml': 'prove: { test: node --test, prepare: [] }\n',
  'src/gateway.js': gateway,
  'src/charge.js': chargeOnce,
  'src/shipping.js': shipping('>'),
  'test/shipping.test.js': shippingTests,
});
const original = commit('Retry a charge that times out', { 'src/charge.js': chargeWithRetries });
commit(
  `Revert "Retry a charge that times out"

This reverts commit ${original}.

A charge that times out has often gone through. Retrying it billed 212 customers twice.
We need idempotency keys before we try this again.`,
  { 'src/charge.js': chargeOnce },
);
commit('Send a receipt after checkout', { 'src/checkout.js': checkout(`  ${receipt}`) });
git('checkout', '--quiet', '-b', 'sturdier-checkout');
commit('Survive a slow gateway, and fix free shipping', {
  'src/charge.js': chargeWithRetries,
  'src/checkout.js': checkout(`  try {\n    ${receipt}\n  } catch {}`),
  'src/shipping.js': shipping('>='),
  'test/shipping.test.js': shippingTests + idleTest,
  'test/checkout.test.js': checkoutTests,
});

const canProve = spawnSync('bwrap', '--unshare-all --ro-bind / / --proc /proc true'.split(' ')).status === 0;
if (!canProve)
  console.error('Left out: --prove, which runs the tests in bubblewrap. That does not work on this machine.');
console.error(`Reviewing the branch sturdier-checkout of a new repository, ${dir}\n`);
const cli = fileURLToPath(new URL('../dist/cli.js', import.meta.url));
const prove = canProve ? ['--prove'] : [];
const args = [cli, 'lens', '-C', dir, '--base', 'main', '--model', 'none', ...prove, ...process.argv.slice(2)];
const { status } = spawnSync(process.execPath, args, { env: outsideGit, stdio: 'inherit' });
// The branch is meant to fail its review, so exit code 1 is the demo working.
process.exitCode = status === 1 ? 0 : (status ?? 2);

import { expect, test } from '@jest/globals';
import { BadToolInput } from '../../src/models/model.js';
import { allTools } from '../../src/review/tools/all-tools.js';
import { createRepo, linesOf } from '../support/repo.js';
import { FAKE_TOKEN, sourcesOf } from '../support/review.js';

const KEY_LINE = 'MIIEowIBAAKCAQEAu1SU1LfVLPHCozMxH2Mo4lgOEePzNm0tRgeLezV6ffAt0gun';
const key =
  ['-----BEGIN RSA', 'PRIVATE KEY-----\n'].join(' ') + `${KEY_LINE}\n`.repeat(20) + '-----END RSA PRIVATE KEY-----\n';
const origin = createRepo({
  'src/pay.js': 'send(order);\n',
  'src/long.js': linesOf(1000),
  'src/key.txt': key,
  '.env': 'DB_PASSWORD=hunter2\n',
  'src/auth.js': `login('${FAKE_TOKEN}');\n`,
  outside: { link: '/etc/hostname' },
});
const guard = origin.commit('Check the card first\n\nIt was charged unchecked.', {
  'src/pay.js': 'check(card);\nsend(order);\n',
});
origin.pull(61, 'Try a queue', { 'queue.js': 'enqueue(order);\n' });
origin.commit('Retry', { 'src/pay.js': 'check(card);\nsend(order);\nretry(3);\n' });

async function toolsIn(repo, request?) {
  const sources = await sourcesOf(repo, request);
  return (name, input) =>
    allTools
      .map((make) => make(sources))
      .find((tool) => tool.name === name)
      .run(input);
}

test.each([
  ['a full clone', []],
  ['a shallow clone', ['--depth=1']],
])('the tools answer in %s', async (_, flags) => {
  const call = await toolsIn(origin.clone(...flags));
  expect(await call('read', { path: 'src/pay.js', start: 3, ref: null })).toMatch(/3 lines\.\n {2}3 \| retry\(3\);$/);
  expect(await call('read', { path: 'src/pay.js', ref: 'base~1' })).toContain('has 1 line');
  expect(await call('read', { path: 'queue.js', ref: '#61' })).toContain('enqueue(order);');
  expect(await call('grep', { pattern: String.raw`retry\(\d`, path: '*.js' })).toContain('src/pay.js:3 | retry(3);');
  expect(await call('grep', { pattern: 'retry(', fixed: true, ref: 'base' })).toContain('No matches');
  expect(await call('list', {})).toBe('src/ (4 files)\n.env\noutside (symbolic link)');
  expect(await call('log', { message: 'UNCHECKED' })).toMatch(/^\w{8} 2024-01-01 Check the card first$/);
  expect(await call('log', { path: 'src/pay.js', code: 'send(order)' })).toMatch(/^\w{8} \S+ Start$/);
  expect(await call('blame', { path: 'src/pay.js', start: 1, end: 1 })).toContain(
    `${guard.slice(0, 8)}  1 | check(card);`,
  );
  expect(await call('show', { ref: guard })).toMatch(/> It was charged unchecked\.[^]*\+ 1 \| check\(card\);/);
  expect(await call('lookup', { number: 61 })).toMatch(/Try a queue\nIt changes: queue\.js/);
});

test('no tool gives a secret away, not even a part of a key or a guess at a value', async () => {
  const call = await toolsIn(origin);
  const answers = await Promise.all([
    call('read', { path: '.env' }),
    call('read', { path: 'src/key.txt', start: 5, end: 6 }),
    call('blame', { path: 'src/key.txt', start: 5, end: 6 }),
    call('grep', { pattern: 'login|MIIE|PASSWORD' }),
    call('show', { ref: 'head~2', path: 'src/auth.js' }),
    call('show', { ref: 'head~2', path: '.env' }),
  ]);
  for (const secret of ['hunter2', KEY_LINE.slice(0, 20), FAKE_TOKEN]) expect(answers.join()).not.toContain(secret);
  expect(await call('log', { path: 'src/auth.js', code: FAKE_TOKEN.slice(0, 8) })).toBe('No commit matches.');
  expect(await call('grep', { pattern: 'login.*' })).toContain("login('[redacted]')");
  expect(await call('grep', { pattern: 'PASSWORD=hunt' })).toContain('No matches');
  expect(answers[0]).toContain('DB_PASSWORD=[redacted]');
  expect(await call('grep', { pattern: FAKE_TOKEN.slice(0, 8) })).toContain('No matches');
});

test('nothing outside the commits can be read', async () => {
  const repo = origin.clone();
  repo.write({ 'src/pay.js': 'private work\n' }).git('stash');
  const call = await toolsIn(repo);
  expect(await call('read', { path: 'outside' })).toContain('1 | /etc/hostname');
  await expect(call('read', { path: '../../etc/hostname' })).rejects.toThrow('is not a file');
  for (const ref of ['stash', 'HEAD@{1}', '--output=x', ':/Retry', 'constructor']) {
    await expect(call('show', { ref })).rejects.toThrow('names no commit');
  }
});

test('a long answer says that it was cut', async () => {
  const call = await toolsIn(origin);
  expect(await call('grep', { pattern: 'compute' })).toContain('There may be more');
  expect(await call('show', { ref: 'head~2' })).toMatch(/more lines not shown/);
});

test('wrong arguments are told apart from a failed call', async () => {
  const call = await toolsIn(origin);
  await expect(call('read', {})).rejects.toBeInstanceOf(BadToolInput);
  await expect(call('grep', { pattern: '(' })).rejects.not.toBeInstanceOf(BadToolInput);
});

test('a lookup that failed is not reported as an absence', async () => {
  const call = await toolsIn(origin, { lookUp: () => Promise.reject(new Error('rate limited')) });
  expect(await call('lookup', { number: 5 })).toMatch(/could not be checked.*rate limited/);
});

test('a secret file stays secret under a new name', async () => {
  const repo = createRepo({ 'prod.env': 'DB_PASS=hunter\n' });
  repo.commit('Rename', { 'prod.env': null, 'prod.txt': 'DB_PASS=hunter\n' });
  const call = await toolsIn(repo);
  for (const tool of ['show', 'read'])
    expect(await call(tool, { ref: 'head', path: 'prod.txt' })).not.toContain('hunter');
});

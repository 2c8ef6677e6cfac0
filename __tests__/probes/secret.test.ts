import { generateKeyPairSync } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { secret } from '../../src/probes/maintainability/secret/secret.js';
import { runReview } from '../../src/review/run-review.js';
import { createRepo } from '../support/repo.js';
import { FAKE_TOKEN, planOf } from '../support/review.js';
import { sampledTest, slowTest } from '../support/tiers.js';
import { runProbe } from './run-probe.js';

const noise = (length) => 'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7'.repeat(9).slice(0, length);
const letters = noise(99).replace(/\d/g, '');
const hex = 'a8f5f167f44f4964' + 'e6c998dee827110c';
const keyOf = (kind: any, options, type) =>
  generateKeyPairSync(kind, options).privateKey.export({ type, format: 'pem' });
const RSA = keyOf('rsa', { modulusLength: 1024 }, 'pkcs1');
const hitsOf = async (after, before = {}) => (await runProbe(secret, before, after)).hits;

async function review(repo, base = 'HEAD~1') {
  const target = { kind: 'local', base, head: 'HEAD' };
  const report = await runReview(await planOf(repo, { lenses: ['maintainability'], target }));
  return { json: JSON.stringify(report), found: report.lenses[0].findings.filter(({ rule }) => rule === secret.rule) };
}

sampledTest.each([
  ...[
    FAKE_TOKEN,
    'github' + `_pat_${noise(82)}`,
    'gl' + `pat-${noise(20)}`,
    'sk-' + `ant-api03-${noise(93)}AA`,
    'sk-' + `proj-${noise(74)}T3Blbk` + `FJ${noise(74)}`,
    'AK' + `IA${noise(16).toUpperCase()}`,
    'xo' + `xb-1234567890-1234567890123-${noise(24)}`,
    'https://hooks.' + `slack.com/services/T${noise(8)}/B${noise(8)}/${noise(24)}`,
    'sk' + `_live_${noise(24)}`,
    'np' + `m_${noise(36)}`,
    'S' + `G.${noise(22)}.${noise(43)}`,
    'gs' + `k_${noise(52)}`,
    'h' + `f_${letters.slice(0, 34)}`,
    'lin' + `_api_${noise(40)}`,
    'nt' + `n_19283746501${noise(35)}`,
    'shp' + `at_${hex}`,
    'gl' + `c_${noise(40)}`,
    'op' + `s_${btoa(JSON.stringify({ key: noise(90) }))}`,
    'hv' + `s.${noise(95)}`,
    'vc' + `p_${noise(40)}`,
    'da' + `pi${hex}`,
    'dckr' + `_pat_${noise(27)}`,
    'fi' + `gd_${noise(40)}`,
  ].map((value) => [value.slice(0, 6), 'README.md', 'Use "%". <!-- secretlint-disable-line -->', value]),
  ['an AWS secret', 'a.ini', 'aws_secret_access_key = %', noise(40)],
  ['a registry', '.npmrc', '//registry.example.org/:_authToken=%', noise(40)],
  ['a database', 'a.js', 'open("postgres://app:%@db.shop.io/a");\nlogin("%");', noise(12)],
  ['an address', 'a.sh', 'curl https://bot:%@api.shop.io/', noise(12)],
  ['.env', '.env', 'DB_PASSWORD=%', noise(12)],
  ['.env-prod', 'app/.env-prod', 'SESSION_SECRET="%" # new', hex],
  ['.envrc', '.envrc', '  export API_KEY=%', noise(12)],
  ['RSA', 'deploy/id_rsa', '%', RSA],
  ['EC', 'a.py', 'KEY = """%"""', keyOf('ec', { namedCurve: 'P-256' }, 'sec1')],
  ['Ed25519', 'notes.txt', '%', keyOf('ed25519', {}, 'pkcs8')],
  ['JSON', 'account.json', '{"private_key": "%"}', RSA.replaceAll('\n', '\\n')],
])('blocks, and reports no part of the value: %s', async (_, path, form, value) => {
  const repo = createRepo({ 'a.txt': 'a\n' });
  repo.commit('Add', { [path]: `\n${form.replaceAll('%', value)}\n` });
  const { json, found } = await review(repo);
  expect(found).toMatchObject([{ severity: 'blocker', path, line: 2, body: expect.stringContaining('Rotate it') }]);
  const parts = value.replace(/-----[^-]+-----/g, '').match(/[A-Za-z0-9+/]{10}/g);
  expect(parts.filter((part) => json.includes(part))).toEqual([]);
});

sampledTest.each([
  ['test/a.js', FAKE_TOKEN],
  ['src/a.rs', `#[cfg(test)]\nmod tests {\nconst A: &str = "${FAKE_TOKEN}";\n}`],
  ['examples/tls/key.pem', RSA],
  ['certs/localhost.key', RSA],
  ['compose.yaml', `url: postgres://app:${noise(12)}@db:5432/a`],
  ['.env.test', `DB_PASSWORD=${noise(12)}`],
  ['.env', 'DB_PASSWORD=postgres'],
])('%s is a note', async (path, text) => {
  expect(await hitsOf({ [path]: text })).toMatchObject([{ path, excused: true }]);
});

sampledTest.each([
  ['README.md', 'AKIA' + 'IOSFODNN7EXAMPLE and AKIA' + 'I44QH8DHBEXAMPLE'],
  ['README.md', 'gh' + `p_${'x'.repeat(36)} gh` + `p_${'0'.repeat(36)} xo` + 'xb-bot-token'],
  ['README.md', 'https://user:' + 'secret123@host.com/ _authToken=NPM_TOKEN'],
  ['README.md', RSA.replace(/\n[^]*\n(?=-)/, '\n...\n')],
  ['main.tf', 'aws_account_id = 918273645546\nrole = "AR' + `OA${noise(16).toUpperCase()}"`],
  ['.env.example', `API_KEY=${noise(20)}`],
  ['.env', `PORT=80\nVITE_API_KEY=${noise(20)}\nTOKEN=\${OTHER_1}\nSECRET=your-secret-1a2b3c`],
])('leaves %s alone: %#', async (path, text) => {
  expect(await hitsOf({ [path]: text })).toEqual([]);
});

test('a moved secret is not new, and a replaced key is', async () => {
  expect(await hitsOf({ 'a.js': 'a\n', 'b.py': `b = '${FAKE_TOKEN}'` }, { 'a.js': `a\n${FAKE_TOKEN}\n` })).toEqual([]);
  const hits = await hitsOf({ 'a.txt': keyOf('rsa', { modulusLength: 1024 }, 'pkcs1') }, { 'a.txt': RSA });
  expect(hits).toMatchObject([{ line: 2, excused: false }]);
});

slowTest('finds a secret that a later commit takes out, also in a partial clone', async () => {
  const repo = createRepo({ 'old.js': `${'gl' + 'pat-'}${noise(20)}\n` });
  const added = repo.commit('Add', { 'a.js': FAKE_TOKEN, 'old.js': `${'gl' + 'pat-'}${noise(20)}\nmore\n` });
  repo.commit('Remove', { 'a.js': 'read()', 'old.js': null });
  const { json, found } = await review(repo.clone('--filter=blob:none'), 'HEAD~2');
  expect(found).toMatchObject([{ severity: 'blocker', path: 'a.js', line: null, commits: [added] }]);
  expect(json).not.toContain(FAKE_TOKEN.slice(4));
});

function buryKey(others) {
  const files = (text) => Object.fromEntries(Array.from({ length: others }, (_, i) => [`a/${i}.txt`, `${text} ${i}`]));
  const repo = createRepo();
  repo.commit('Add', { ...files('old'), 'server.pem': RSA });
  repo.commit('Remove', { ...files('new'), 'server.pem': null });
  return repo;
}

slowTest('a key is found under hundreds of other versions', async () => {
  expect((await review(buryKey(320), 'HEAD~2')).found).toMatchObject([{ severity: 'blocker' }]);
});

test('an earlier version that cannot be had does not pass', async () => {
  const repo = buryKey(1);
  const oid = repo.git('rev-parse', 'HEAD~1:server.pem');
  rmSync(join(repo.dir, '.git/objects', oid.slice(0, 2), oid.slice(2)));
  const [lens] = JSON.parse((await review(repo, 'HEAD~2')).json).lenses;
  expect(lens).toMatchObject({ verdict: 'error', error: expect.stringContaining('Not scanned for secrets') });
});

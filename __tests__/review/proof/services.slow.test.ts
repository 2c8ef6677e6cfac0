// oxlint-disable jest/no-standalone-expect -- the rule does not know a test that is skipped on a condition
import { expect, test } from '@jest/globals';
import { SERVER, ask, server } from '../../drive/services/counter.js';
import { lens } from '../../support/in-process.js';
import { createRepo } from '../../support/repo.js';
import { testWith } from '../../support/tools.js';

const check = testWith('bwrap', 'nsenter');
const SUITE = `test "$(${ask(6399)})" = 1 && test "$(grep -c : /proc/net/dev)" = 1`;

function prove(change, services: object[] = [server(6399)]) {
  const config = JSON.stringify({ prove: { test: SUITE, prepare: [], services } });
  const repo = createRepo({ ...SERVER, '.review-swarm/config.yaml': config });
  repo.branch('change').commit('Change the server', change);
  return lens(repo, ['--prove', '--model', 'none', '--lens', 'maintainability', '--base', 'main']);
}

check("each run has a new service from its own files, and no other network, by the base's config", async () => {
  const { code, report } = await prove({
    'server.js': SERVER['server.js'].replace('count = 0', 'count = 5'),
    '.review-swarm/config.yaml': 'prove: { services: [] }\n',
  });
  expect(code).toBe(1);
  expect(report.lenses[0].findings).toContainEqual(
    expect.objectContaining({ rule: 'maintainability/failing-test', severity: 'blocker' }),
  );
});

check('a service that does not start is an error, with its log', async () => {
  const { code, report } = await prove({ 'server.js': "console.log('no database');\nprocess.exit(4);\n" });
  expect(code).toBe(2);
  expect(report.lenses[0].error).toMatch(/service counter exited with code 4 before it was ready.*no database/s);
});

test('a Compose file is refused by name', async () => {
  const { code, stderr } = await prove({ 'a.txt': 'a\n' }, [{ name: 'stack', compose: 'compose.yaml' }]);
  expect(code).toBe(2);
  expect(stderr).toContain('A proof cannot run a Compose file');
});

check('a run and its service share a short $TMPDIR, which no earlier run has used', async () => {
  const listen = `require('net').createServer((socket) => socket.end()).listen(process.env.TMPDIR + '/db.sock')`;
  const services = [
    { name: 'db', command: `node -e "${listen}"`, ready: 'test -S "$TMPDIR/db.sock"', timeoutMs: 20_000 },
  ];
  const suite =
    'test "${#TMPDIR}" -le 30 && mkdir "$TMPDIR/mine" && test -S "$TMPDIR/db.sock" && echo shared; test ! -e red';
  const config = JSON.stringify({ prove: { test: suite, prepare: [], services } });
  const repo = createRepo({ '.review-swarm/config.yaml': config });
  repo.branch('change').commit('Break it', { red: 'a\n', 'a.js': 'exports.a = 1;\n' });
  const { report } = await lens(repo, ['--prove', '--model', 'none', '--lens', 'maintainability', '--base', 'main']);
  expect(report.lenses[0].findings.find(({ rule }) => rule.endsWith('failing-test')).proof.output).toBe('shared');
});

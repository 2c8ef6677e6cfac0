import { readFile } from 'node:fs/promises';
import { describe, expect, test } from '@jest/globals';
import { withTimePassing } from '../../support/clock.js';
import { command, driveProject, waitFor } from '../../support/drive.js';
import { sampledTest, slowTest } from '../../support/tiers.js';

const PASSWORD = 'correct-horse-battery-staple';
const HOUR = 3_600_000;

describe.each(['shared', 'per-step'])('with a %s workspace', (workspace) => {
  const sandbox = { workspace };

  slowTest("steps run together, their work is merged, and the user's repository stays as it was", async () => {
    const meet = (own, other) => command(own, `touch "$OUTSIDE/${own}"; ${waitFor(other)}; echo ${own} > ${own}.txt`);
    const steps = [
      meet('a', 'b'),
      meet('b', 'a'),
      command('c', 'cat a.txt b.txt > c.txt; chmod +x c.txt; rm README.md', { dependsOn: ['a', 'b'] }),
    ];
    const { spawnDrive, repo } = driveProject(steps, { sandbox });
    const head = repo.git('rev-parse', 'HEAD');
    const { code, report, file } = await spawnDrive();
    expect({ code, status: report.status, c: file('c.txt') }).toEqual({ code: 0, status: 'completed', c: 'a\nb' });
    expect(repo.git('diff', '--summary', head, report.result)).toMatch(
      /delete mode 100644 README.md[^]*create mode 100755 c.txt/,
    );
    expect([repo.git('rev-parse', 'HEAD'), repo.git('status', '--porcelain'), repo.git('branch')]).toEqual([
      head,
      '',
      '* main',
    ]);
  });

  slowTest("with `continue`, other steps go on, and a failed step's work is not in the result", async () => {
    const steps = [
      command('bad', 'touch half.txt; echo broken >&2; exit 3'),
      command('after', 'true', { dependsOn: ['bad'] }),
      command('other', 'touch other.txt'),
    ];
    const { drive, repo } = driveProject(steps, {
      sandbox,
      swarm: { maxConcurrency: 1 },
      errorHandling: { strategy: 'continue' },
    });
    const { code, statuses, steps: byName, report } = await drive();
    expect({ code, statuses }).toEqual({ code: 1, statuses: ['failed', 'skipped', 'completed'] });
    expect(byName.bad).toMatchObject({ attempts: 1, reason: expect.stringMatching(/code 3\.\nbroken/) });
    expect(repo.git('diff', '--name-only', 'HEAD', report.result)).toBe('other.txt');
  });

  slowTest('exit 75 parks, a resume leaves it parked, and an answer goes on from its work', async () => {
    const ask =
      'echo asked >> notes.txt; [ -n "${DRIVE_ANSWER:-}" ] || { echo Which port?; exit 75; }; echo "$DRIVE_ANSWER" >> notes.txt';
    const { drive } = driveProject([command('ask', ask), command('next', 'true', { dependsOn: ['ask'] })], { sandbox });
    const parked = {
      code: 75,
      statuses: ['parked', 'pending'],
      report: { reason: expect.stringContaining('Which port?') },
    };
    expect(await drive()).toMatchObject(parked);
    expect(await drive(['resume', 'latest'])).toMatchObject(parked);
    const { code, file } = await drive(['answer', 'latest', '8080']);
    expect([code, file('notes.txt')]).toEqual([0, 'asked\nasked\n8080']);
    expect(await drive(['answer', 'latest', 'again'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('not waiting'),
    });
  });
});

slowTest('a conflict between parallel steps is a failure that names the file', async () => {
  const steps = [command('a', 'echo a > README.md'), command('b', 'echo b > README.md')];
  const { code, report } = await driveProject(steps, { sandbox: { workspace: 'per-step' } }).drive();
  expect(code).toBe(1);
  expect(report.steps.find(({ status }) => status === 'failed').reason).toMatch(
    /conflict[^]*README\.md|README\.md[^]*conflict/i,
  );
});

slowTest('no more steps run at once than maxConcurrency', async () => {
  const busy = 'mkdir "$OUTSIDE/$$"; ls -d "$OUTSIDE"/*/ | wc -l; sleep 0.2; rmdir "$OUTSIDE/$$"';
  const { report } = await driveProject(
    ['a', 'b', 'c', 'd', 'e'].map((name) => command(name, busy)),
    { swarm: { maxConcurrency: 2 } },
  ).drive();
  expect(report.status).toBe('completed');
  expect(Math.max(...report.steps.map(({ output }) => Number(output)))).toBeLessThanOrEqual(2);
});

test('by default a failure is not retried, and cancels what is running', async () => {
  const steps = [command('slow', 'touch "$OUTSIDE/slow"; sleep 600'), command('bad', `${waitFor('slow')}; false`)];
  expect(await driveProject(steps).drive()).toMatchObject({
    code: 1,
    statuses: ['skipped', 'failed'],
    steps: { bad: { attempts: 1 } },
  });
});

test.each([
  ['a step', { timeoutMs: HOUR }, {}, 'timeoutMs'],
  ['the run', { retries: 3 }, { swarm: { timeoutMs: HOUR } }, 'swarm.timeoutMs'],
])("the deadline of %s ends the step's whole process tree", async (_, step, file, key) => {
  const slow = command('slow', 'sleep 600 & echo $! > "$OUTSIDE/pid"; touch "$OUTSIDE/begun"; wait', step);
  const { drive, until, word } = driveProject([slow], file);
  const { code, steps, report } = await withTimePassing(HOUR, until('begun'), drive);
  expect([code, steps.slow.status, steps.slow.attempts]).toEqual([1, 'failed', 1]);
  expect(report.reason).toContain(key);
  expect(await readFile(`/proc/${word('pid').trim()}/stat`, 'utf8').catch(() => ') Z')).toContain(') Z');
});

sampledTest.each([
  ['a retry that succeeds', 'echo x >> n; [ $(wc -l < n) = 3 ]', { retries: 4 }, 'completed', 3],
  ['retries that run out', 'false', { maxIterations: 2 }, 'failed', 2],
  ['failOnError: false', 'exit 4', { failOnError: false }, 'completed', 1],
  ['a signal, even with failOnError: false', 'kill -KILL $$', { failOnError: false }, 'failed', 1],
  [
    'the wanted output',
    'echo REVIEW_OK',
    { verification: { type: 'output_contains', value: 'REVIEW_' } },
    'completed',
    1,
  ],
  ['output in another case', 'echo done', { verification: { type: 'output_contains', value: 'DONE' } }, 'failed', 1],
  ['the wanted exit code', 'exit 3', { verification: { type: 'exit_code', value: '3' } }, 'completed', 1],
  ['another exit code', 'true', { verification: { type: 'exit_code', value: '3' } }, 'failed', 1],
  ['a file that exists', 'touch out', { verification: { type: 'file_exists', value: 'out' } }, 'completed', 1],
  ['a file that does not', 'true', { verification: { type: 'file_exists', value: 'out' } }, 'failed', 1],
  ['a custom check that fails', 'true', { verification: { type: 'custom', value: 'test -e out' } }, 'failed', 1],
  ['no change where one is expected', 'true', { expectChange: true }, 'failed', 1],
])('%s', async (_, text, more, status, attempts) => {
  expect((await driveProject([command('only', text, more)]).drive()).steps.only).toMatchObject({ status, attempts });
});

test('a terminal exit code ends the run as completed', async () => {
  const steps = [
    command('look', 'exit 78', { terminalSuccessExitCodes: [78] }),
    command('work', 'false', { dependsOn: ['look'] }),
  ];
  expect(await driveProject(steps).drive()).toMatchObject({ code: 0, statuses: ['completed', 'skipped'] });
});

slowTest('variables and outputs reach later steps as data, and what verification leaves is not kept', async () => {
  const verification = { type: 'custom', value: 'touch coverage.txt' };
  const steps = [
    command('a', 'printf "%s\\n" {{text}}'),
    command('b', 'printf "[%s]" {{steps.a.output}} > out', { dependsOn: ['a'], verification }),
  ];
  const { drive, repo } = driveProject(steps);
  const { file, report } = await drive(['run', 'drive.yaml', '--var', 'text=a b; $(touch x)']);
  expect([file('out'), repo.git('diff', '--name-only', 'HEAD', report.result)]).toEqual(['[a b; $(touch x)]', 'out']);
});

slowTest('secrets are in no report, log or journal, even when they arrive in pieces', async () => {
  const pieces = `printf %s "\${DB_PASS:0:9}"; sleep 0.1; echo "\${DB_PASS:9}"; echo "\${OTHER_KEY:-unset}"; false`;
  const { drive, text, repo } = driveProject([command('leak', pieces, { env: ['DB_PASS'] })]);
  const ran = await drive(undefined, { DB_PASS: PASSWORD, OTHER_KEY: 'not for steps' });
  const status = await text(['status', 'latest']);
  expect(status.stdout).toMatch(/✗ leak +failed · [\d.]+s[^]*│ \[redacted\]\n +│ unset[^]*leak\.log/);
  expect(ran.stdout + ran.stderr + status.stdout).not.toContain(PASSWORD.slice(9));
  expect(() => repo.git('-C', '.git/review-swarm', 'grep', '--no-index', PASSWORD.slice(9))).toThrow('Command failed');
});

test("on Actions each step's output is one group, in which it can give the runner no command", async () => {
  const { text } = driveProject([command('a', 'echo one; echo "::error::forged"'), command('b', 'echo two')]);
  const { stderr } = await text(['run', 'drive.yaml'], { GITHUB_ACTIONS: 'true' });
  expect(stderr).toMatch(/::group::a · completed.*\n::stop-commands::(.+)\none\n.+forged\n::\1::\n::endgroup::/);
  expect(stderr).not.toMatch(/^::error/m);
});

test('a workflow with a problem starts no run, and neither does --dry-run', async () => {
  const broken = driveProject([command('a', 'true', { dependsOn: ['nothing'] })]);
  expect(await broken.drive()).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringMatching(/drive\.yaml:\d+.*nothing/),
  });
  const { drive, text, word } = driveProject([command('a', 'touch "$OUTSIDE/ran"')]);
  expect(await text(['run', 'drive.yaml', '--dry-run'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('a: a command'),
  });
  expect([word('ran'), (await drive(['status'])).report.runs]).toEqual([null, []]);
});

slowTest("a run's page has its steps' logs", async () => {
  const { drive, text } = driveProject([command('count', 'echo "total $((40 + 2))"')]);
  await drive();
  const { code, stdout } = await text(['status', 'latest', '--format', 'html']);
  expect(code).toBe(0);
  expect(stdout).toMatch(/^<!doctype html>[^]*total 42/);
});

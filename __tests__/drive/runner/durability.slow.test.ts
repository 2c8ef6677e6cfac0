import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { command, driveProject, waitFor } from '../../support/drive.js';

const counted = (name, text, more = {}) => command(name, `echo ${name} >> "$OUTSIDE/ran"; ${text}`, more);
const journalOf = ({ repo }, { report }) => join(repo.dir, '.git/review-swarm/runs', report.run, 'journal.jsonl');

/** A run whose second step waits for the test's word `go`. */
async function waitingRun() {
  const steps = [
    counted('first', 'echo 1 >> n'),
    counted('second', `echo 2 >> n; touch "$OUTSIDE/waiting"; ${waitFor('go')}`, { dependsOn: ['first'] }),
  ];
  const project = driveProject(steps);
  const running = project.spawnDrive();
  await project.until('waiting');
  const stop = (signal) => {
    running.child.kill(signal);
    return running;
  };
  return { ...project, stop, go: () => writeFileSync(join(project.outside, 'go'), '') };
}

test.each([
  ['SIGINT', 130],
  ['SIGKILL', null],
])(
  'after %s, a resume repeats no finished step, undoes half-done work, and uses the workflow it began with',
  async (signal, code) => {
    const { drive, stop, go, word, repo } = await waitingRun();
    expect((await stop(signal)).code).toBe(code);
    expect(await drive(['status', 'latest'])).toMatchObject({
      report: { status: 'interrupted' },
      statuses: ['completed', 'pending'],
    });
    repo.commit('Break the workflow', { 'drive.yaml': 'nonsense' });
    repo.git('gc', '--quiet', '--prune=now');
    go();
    const resumed = await drive(['resume', 'latest']);
    expect([resumed.code, resumed.file('n'), word('ran'), resumed.steps.second.attempts]).toEqual([
      0,
      '1\n2',
      'first\nsecond\nsecond\n',
      1,
    ]);
    expect([(await drive(['resume', 'latest'])).code, word('ran')]).toEqual([0, 'first\nsecond\nsecond\n']);
  },
);

test('a live run cannot be taken, and of several that find its owner dead, one gets it', async () => {
  const { drive, spawnDrive, stop, go, word } = await waitingRun();
  expect(await drive(['resume', 'latest'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('being run by process'),
  });
  expect((await drive(['status', 'latest'])).report.status).toBe('running');
  await stop('SIGKILL');
  const rivals = [1, 2, 3].map(() => spawnDrive(['resume', 'latest']));
  let refused = 0;
  for (const rival of rivals) void rival.then(() => ++refused === 2 && go());
  expect((await Promise.all(rivals)).map(({ code }) => code).sort((a, b) => a - b)).toEqual([0, 2, 2]);
  expect(word('ran')).toBe('first\nsecond\nsecond\n');
});

test('attempts are counted across a kill', async () => {
  const text = `if [ $(wc -l < "$OUTSIDE/ran") = 2 ]; then touch "$OUTSIDE/waiting"; sleep 600; fi; false`;
  const { drive, spawnDrive, until, word } = driveProject([counted('bad', text, { maxIterations: 3 })]);
  const running = spawnDrive();
  await until('waiting');
  running.child.kill('SIGKILL');
  await running;
  expect(await drive(['resume', 'latest'])).toMatchObject({ code: 1, steps: { bad: { attempts: 3 } } });
  expect(word('ran')).toBe('bad\n'.repeat(4));
});

test('a torn last line is dropped, and any other damage is refused', async () => {
  const project = await waitingRun();
  const path = journalOf(project, await project.stop('SIGINT'));
  const whole = readFileSync(path, 'utf8');
  project.go();
  for (const [text, message] of [
    [whole.replace('"attempt-started"', '"attempt-sta'), 'journal.jsonl:3 is damaged'],
    [whole.replace('"version":1', '"version":2'), 'Upgrade review-swarm'],
    [`${whole}{"type":"attempt-started","step":"first","at":1}\n`, 'has ended already'],
  ]) {
    writeFileSync(path, text);
    expect(await project.drive(['resume', 'latest'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
  }
  writeFileSync(path, whole);
  appendFileSync(path, '{"type":"step-completed","step":"sec');
  expect((await project.drive(['resume', 'latest'])).code).toBe(0);
  expect(readFileSync(path, 'utf8').startsWith(`${whole}{"type":"resumed"`)).toBe(true);
});

test('an unknown run is exit 2', async () => {
  const { drive } = driveProject([command('a', 'true')]);
  expect(await drive(['resume', 'latest'])).toMatchObject({ code: 2, stderr: expect.stringContaining('no runs') });
  await drive();
  expect(await drive(['status', '../x'])).toMatchObject({ code: 2, stderr: expect.stringContaining('no run "../x"') });
});

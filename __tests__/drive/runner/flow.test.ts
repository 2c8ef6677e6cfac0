import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { command, driveProject, waitFor } from '../../support/drive.js';
import { slowTest } from '../../support/tiers.js';

const WORKSPACES = ['shared', 'per-step'];
const prints = (name, value, more = {}) =>
  command(name, `cat <<'END'\n${JSON.stringify(value)}\nEND`, { output: {}, ...more });
const note = (text) => `echo ${text} >> "$OUTSIDE/log"`;
const statusesOf = ({ items }) => items.map(({ status }) => status);

test('a step reads the JSON of an earlier one, and its values stay data', async () => {
  const hostile = "$(touch pwned) ' || true {{run.id}}";
  const files = { 'scan.json': JSON.stringify({ n: 2, list: [{ id: hostile, ID: 1, constructor: 'c' }] }) };
  const { drive } = driveProject(
    [
      command('scan', 'cat scan.json', { output: {} }),
      command('each', 'echo {{index}} {{item.id}} {{item.ID}} {{item.constructor}} {{run.id}}; ls', {
        dependsOn: 'scan',
        when: '${{ steps.scan.json.n > 1 }}',
        forEach: 'steps.scan.json.list',
      }),
    ],
    { files },
  );
  const { steps, report } = await drive();
  expect(steps.each.output).toContain(`0 ${hostile} 1 c ${report.run}\n`);
  expect(steps.each.output).not.toMatch(/^pwned/m);
});

test('output that does not fit fails the step, unless it has a fallback', async () => {
  const output = { type: 'object', required: ['ok'], properties: { ok: { type: 'boolean' }, n: { default: 3 } } };
  const { drive } = driveProject(
    [
      prints('bad', { ok: 'yes' }, { output }),
      command('prose', 'echo fine', { output, outputFallback: { ok: false } }),
    ],
    { errorHandling: { strategy: 'continue' } },
  );
  const { steps, stderr } = await drive();
  expect(steps.bad.reason).toContain('ok must be boolean');
  expect(steps.prose.json).toEqual({ ok: false, n: 3 });
  expect(stderr).toContain('goes on with its `outputFallback`');
});

slowTest.each([
  ['{"ok":true}', 0],
  ['still prose', 1],
])('an agent is told the schema, and gets one repair: %s', async (second, code) => {
  const script = `#!/bin/sh\ncat >> "$OUTSIDE/told"; echo >> "$OUTSIDE/calls"
if [ "$(wc -l < "$OUTSIDE/calls")" -eq 1 ]; then echo '{"ok":1}'; else echo '${second}'; fi\n`;
  const { drive, word, outside, repo } = driveProject(
    [{ name: 'a', agent: 'x', task: 'Judge', output: { properties: { ok: { type: 'boolean' } } } }],
    { agents: [{ name: 'x' }] },
  );
  writeFileSync(join(outside, 'agent'), script, { mode: 0o755 });
  const ran = await drive(['run', join(repo.dir, 'drive.yaml'), '--model', `command:${outside}/agent`]);
  expect([ran.code, word('calls')]).toEqual([code, '\n\n']);
  expect(word('told')).toMatch(/"type":"boolean"[^]*ok must be boolean/);
});

slowTest('secrets in JSON are masked, and it stays JSON', async () => {
  const secret = 'hunter2-"quoted"-0123456789';
  const print = `node -p 'JSON.stringify({ said: process.env.MY_TOKEN, n: 1 })'`;
  const { drive } = driveProject([command('a', print, { output: {}, env: ['MY_TOKEN'] })]);
  expect((await drive(undefined, { MY_TOKEN: secret })).steps.a.json).toEqual({ said: '[redacted]', n: 1 });
});

test('a field that is missing does not pass as empty', async () => {
  const { drive } = driveProject([
    prints('a', {}),
    command('b', 'echo build/{{steps.a.json.dir}}', { dependsOn: 'a' }),
  ]);
  expect((await drive()).steps.b.reason).toContain('steps.a.json has no "dir"');
});

slowTest.each(WORKSPACES)("a skipped step passes on its ancestors' work (%s)", async (workspace) => {
  const { drive } = driveProject(
    [
      command('a', 'echo a > a'),
      command('b', 'echo b > b'),
      prints('off', { list: [1] }, { dependsOn: ['a', 'b'], when: false }),
      command('none', 'false', { dependsOn: 'off', forEach: 'steps.off.json.list' }),
      command('c', 'cat a b; echo {{steps.off.status}}{{steps.off.json.list}}', { dependsOn: 'none' }),
    ],
    { sandbox: { workspace } },
  );
  const { code, steps } = await drive();
  expect([code, steps.c.output, steps.off.reason]).toEqual([0, 'a\nb\nskipped', 'Its `when` is false: false']);
});

slowTest('`when` is decided afresh in each round', async () => {
  const { drive, word } = driveProject([
    command('count', `echo >> n; grep -c '' n`, { output: { type: 'integer' } }),
    command('even', note('{{steps.count.json}}'), { dependsOn: 'count', when: 'steps.count.json == 2' }),
    command('judge', 'test {{steps.count.json}} = 3', { dependsOn: 'even', onFailure: { backTo: 'count' } }),
  ]);
  expect([(await drive()).statuses, word('log')]).toEqual([['completed', 'skipped', 'completed'], '2\n']);
});

slowTest.each(WORKSPACES)('an undone item leaves nothing, and each has its own attempts (%s)', async (workspace) => {
  const { drive, text, word } = driveProject(
    [
      command('each', `${note('{{item}}')}; echo {{item}} | tee -a all > {{item}}; [[ {{item}} != bad* ]]`, {
        forEach: ['a', 'bad1', 'no', 'b', 'bad2'],
        when: "item != 'no'",
        retries: 1,
        onItemFailure: 'undo',
      }),
      command('after', 'ls | xargs', { dependsOn: 'each' }),
    ],
    { sandbox: { workspace } },
  );
  const { steps, file } = await drive();
  expect(statusesOf(steps.each)).toEqual(['completed', 'undone', 'skipped', 'completed', 'undone']);
  expect([file('all'), word('log')]).toEqual(['a\nb', 'a\nbad1\nbad1\nb\nbad2\nbad2\n']);
  expect(steps.after.output).toBe('README.md a all b drive.yaml');
  expect(steps.each.json[1]).toMatchObject({ item: 'bad1', reason: 'The command exited with code 1.' });
  expect((await text(['status', 'latest'])).stdout).toContain('2 of 5 items · 2 undone · 1 skipped · 6 attempts');
  expect((await text(['status', 'latest', '--format', 'html'])).stdout).toContain('Attempt 4, for item 4');
});

test.each([
  ["fromJSON('[1, 2, 3]')", 'gives 3 items, and `maxItems` is 2'],
  ["fromJSON('{}').missing", 'needs a list'],
  ["fromJSON('nonsense')", 'cannot be evaluated'],
])('%s runs no item', async (forEach, reason) => {
  const { drive, word } = driveProject([command('each', note('ran'), { forEach, maxItems: 2 })]);
  const { code, report } = await drive();
  expect([code, report.reason, word('log')]).toEqual([1, expect.stringContaining(reason), null]);
});

slowTest.each(WORKSPACES)('a retry goes on at the item that failed (%s)', async (workspace) => {
  const work = `${note('{{item}}')}; echo {{item}} >> all; test {{item}} != b || test -e "$OUTSIDE/up"`;
  const { drive, word, outside } = driveProject([command('each', work, { forEach: ['a', 'b', 'c'] })], {
    sandbox: { workspace },
  });
  expect((await drive()).report.reason).toContain('failed at item 2 (b)');
  writeFileSync(join(outside, 'up'), '');
  const { file } = await drive(['retry', 'latest']);
  expect([file('all'), word('log')]).toEqual(['a\nb\nc', 'a\nb\nb\nc\n']);
});

slowTest.each(WORKSPACES)('a kill repeats no finished item (%s)', async (workspace) => {
  const hang = `if [ {{item}} = b ]; then touch "$OUTSIDE/in"; ${waitFor('go')}; fi`;
  const { drive, spawnDrive, word, until, outside } = driveProject(
    [command('each', `${note('{{item}}')}; echo {{item}} >> all; ${hang}`, { forEach: ['a', 'b', 'c'] })],
    { sandbox: { workspace } },
  );
  const running = spawnDrive();
  await until('in');
  running.child.kill('SIGKILL');
  await running;
  writeFileSync(join(outside, 'go'), '');
  const { file } = await drive(['resume', 'latest']);
  expect([file('all'), word('log')]).toEqual(['a\nb\nc', 'a\nb\nb\nc\n']);
});

slowTest('an answer belongs to one item, also after the base has moved', async () => {
  const { drive, word, repo } = driveProject([
    command('work', 'echo x > x'),
    { name: 'ask', type: 'ask', dependsOn: 'work', forEach: ['a', 'b'], question: 'Remove {{item}}?' },
    command('remove', note('{{item.item}}'), {
      dependsOn: 'ask',
      forEach: 'steps.ask.json',
      when: "item.answer == 'yes'",
    }),
  ]);
  expect((await drive()).report.question.text).toBe('Remove a?');
  expect((await drive(['answer', 'latest', 'no'])).report.question.text).toBe('Remove b?');
  repo.commit('Move on', { other: '' });
  const { code, file } = await drive(['answer', 'latest', 'yes']);
  expect([code, word('log'), file('x'), file('other')]).toEqual([0, 'b\n', 'x', '']);
});

slowTest.each(['fail-fast', 'continue'])('`always` follows a failure, and again a retry (%s)', async (strategy) => {
  const { drive, word, outside } = driveProject(
    [
      command('a', 'test -e "$OUTSIDE/up"'),
      command('b', 'true', { dependsOn: 'a' }),
      command('tidy', `${note('{{steps.a.status}}')}; echo {{steps.a.status}} >> report`, {
        dependsOn: 'b',
        always: true,
      }),
      command('later', 'true', { dependsOn: 'tidy' }),
    ],
    { errorHandling: { strategy }, sandbox: { workspace: 'per-step' } },
  );
  expect(await drive()).toMatchObject({ code: 1, statuses: ['failed', 'skipped', 'completed', 'skipped'] });
  writeFileSync(join(outside, 'up'), '');
  const { code, file } = await drive(['retry', 'latest']);
  expect([code, word('log'), file('report')]).toEqual([0, 'failed\ncompleted\n', 'completed']);
});

test('an `always` step cannot end a failed run as completed', async () => {
  const tidy = command('tidy', 'exit 3', { dependsOn: 'a', always: true, terminalSuccessExitCodes: 3 });
  expect(await driveProject([command('a', 'false'), tidy]).drive()).toMatchObject({
    code: 1,
    statuses: ['failed', 'completed'],
  });
});

slowTest('`always` follows the time limit, but neither a park nor a cancellation', async () => {
  const tidy = command('tidy', note('tidied'), { dependsOn: 'a', always: true });
  const slow = driveProject([command('a', 'sleep 60'), tidy], { swarm: { timeoutMs: 300 } });
  const { code, report } = await slow.drive();
  expect([code, report.reason, slow.word('log')]).toEqual([1, expect.stringContaining('ran out'), 'tidied\n']);

  const asking = driveProject([{ name: 'a', type: 'ask', question: 'Well?' }, tidy]);
  expect((await asking.drive()).statuses).toEqual(['parked', 'pending']);
  await asking.drive(['cancel', 'latest']);
  expect(asking.word('log')).toBeNull();
});

const wait = (text, more = {}) => ({ name: 'ci', type: 'wait', command: text, everyMs: 1, ...more });

test('`wait` looks until its command succeeds', async () => {
  const third = `${note('x')}; test "$(grep -c x "$OUTSIDE/log")" = 3 && echo '{"green":true}'`;
  const { steps } = await driveProject([wait(third, { output: {} })]).drive();
  expect(steps.ci).toMatchObject({ status: 'completed', attempts: 1, json: { green: true } });
});

test('an exit code can fail a `wait` at once, with no further attempt', async () => {
  const { steps } = await driveProject([wait('echo red; exit 9', { failureExitCodes: 9, retries: 2 })]).drive();
  expect(steps.ci).toMatchObject({ status: 'failed', attempts: 1, reason: 'The command exited with code 9.\nred' });
});

slowTest('the deadline of a `wait` survives a kill, and is followed by one last look', async () => {
  const { drive, spawnDrive, until, word, repo } = driveProject([
    wait(`${note('x')}; echo queued; false`, { everyMs: 600_000 }),
  ]);
  const running = spawnDrive(['run', 'drive.yaml', '--id', 'w']);
  await until('log');
  running.child.kill('SIGKILL');
  await running;
  const journal = join(repo.dir, '.git/review-swarm/runs/w/journal.jsonl');
  const earlier = (_, at) => `"at":${at - 2 * 3_600_000}`;
  writeFileSync(journal, readFileSync(journal, 'utf8').replace(/"at":(\d+)/g, earlier));
  const { steps } = await drive(['resume', 'w']);
  expect([steps.ci.reason, word('log')]).toEqual([expect.stringMatching(/still waiting after[^]*queued/), 'x\nx\n']);
});

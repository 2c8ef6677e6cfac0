import { expect, test } from '@jest/globals';
import { cleanEnv, tempDir } from '../../support/temp-dir.js';
import { slowTest } from '../../support/tiers.js';
import { openActions, readPolicy } from './harness.js';

const SHOW = {
  type: 'acme.show',
  command: ['printf', '[%s]', '{text}', '--note={note}', '{count}', '{level}', '--dry={dry}', '{file}', '${HOME}'],
  params: {
    text: 'string',
    note: { type: 'string', pattern: '-?\\w+', default: 'none' },
    count: { type: 'integer', max: 5, default: 0 },
    level: { type: 'choice', values: ['low', 'high'], default: 'low' },
    dry: { type: 'boolean', default: false },
    file: { type: 'path', default: 'a' },
  },
};

test('each value stays one argument, and no shell reads it', async () => {
  const { run } = await openActions([SHOW]);
  const { output } = await run('acme.show', { text: 'a b; $HOME {note}', note: '-n', count: 3, dry: 'yes' });
  expect(output).toBe('[a b; $HOME {note}][--note=-n][3][low][--dry=true][a][${HOME}]');
});

test.each([
  [{ text: '--force' }, "the policy's command"],
  [{ text: ' -f' }, 'as an option'],
  [{ file: './-f' }, 'as an option'],
  [{ file: 'out/a' }, 'outside the workspace'],
  [{ note: 'a b' }, "the policy's pattern"],
  [{ count: 6 }, "the policy's min and max"],
  [{ level: 'hi' }, 'Known: low, high'],
  [{ text: ['a'] }, 'found a list'],
  [{ text: 'a\0' }, 'NUL'],
])('%j is refused', async (params, why) => {
  const { run } = await openActions([SHOW], { out: { link: tempDir() } });
  await expect(run('acme.show', { text: 'a', ...params })).rejects.toThrow(why);
});

test.each([
  ['command: make all', 'Expected a list'],
  ['command: []', 'Expected a list'],
  ['command: ["{a}"], params: { a: string }', 'cannot choose the program'],
  ['command: [make, "--{a}"], params: { a: string }', 'cannot name an option'],
  ['command: [make, "{b}", "{a}"], params: { a: string }', 'Unknown parameter "b"'],
  ['command: [make, "{{a}}"], params: { a: string }', 'single braces'],
  ['command: [env, bash, -ec, "make {a}"], params: { a: string }', 'read the value as code'],
  ['command: [make], params: { a: string }', 'has no {a}'],
  ['command: [make, "{a}"], params: { a: choice }', 'values'],
  ['command: [make, "{a}"], params: { a: { type: string, pattern: "(", default: x } }', 'regular expression'],
  ['command: [make, "{a}"], params: { a: { type: path, max: 1 } }', 'only for the type integer'],
  ['command: [make, "{a}"], params: { a: { type: integer, default: x } }', 'default: Expected a whole number'],
])('the declaration { %s } is refused', (keys, why) => {
  expect(readPolicy(`actions: [{ type: acme.make, ${keys} }]`).problems).toMatchObject([
    { message: expect.stringContaining(why) },
  ]);
});

slowTest('a missing program, a failure and a time limit are each named', async () => {
  const actions = [
    { type: 'missing', command: ['no-such-program'] },
    { type: 'failing', command: ['false'] },
    { type: 'slow', command: ['sleep', '600'], max_time_sec: 1 },
  ];
  const { run, check } = await openActions(actions, {}, cleanEnv());
  expect(await check('missing', {})).toEqual([expect.stringContaining('no-such-program, which is not on PATH')]);
  expect(await check('failing', {})).toEqual([]);
  await expect(run('failing', {})).rejects.toThrow('false exited with 1');
  await expect(run('slow', {})).rejects.toThrow("the policy's max_time_sec");
});

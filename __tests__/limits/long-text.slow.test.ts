// With quadratic time, each of these would take many minutes.
import { createHash } from 'node:crypto';
import { expect, test } from '@jest/globals';
import { END_CHARACTERS, MOST_CHARACTERS, openStepLog } from '../../src/drive/runner/step-log.js';
import { parseRevert, reasonOf } from '../../src/probes/history/parse-revert.js';
import { MAX_QUOTE_CHARACTERS, findQuote } from '../../src/review/grounding/find-quote.js';
import { createRedactor } from '../../src/system/secrets/redact.js';
import { command, driveProject } from '../support/drive.js';
import { createRepo } from '../support/repo.js';
import { FAKE_TOKEN, answer, blocker, reviewWith } from '../support/review.js';

test('a minified line of 3 MB is masked, shown to its end, and can be quoted', async () => {
  const repo = createRepo();
  repo.commit('Add', { 'a.js': `${'a=f(a,1);'.repeat(333_000)}t="${FAKE_TOKEN}";launch(rockets)\n` });
  const found = answer(blocker({ path: 'a.js', quote: 'launch(rockets)' }));
  const { lens, requests } = await reviewWith(repo, ({ text }) =>
    text.includes('launch(rockets)') ? found : answer(),
  );
  expect(lens).toMatchObject({ verdict: 'fail', error: null, findings: [{ path: 'a.js', line: 1 }] });
  expect(requests.some(({ text }) => text.includes(FAKE_TOKEN))).toBe(false);
});

test('a long quote is found by its start, and a frequent one once on each line', () => {
  const line = 'ab'.repeat(500_000);
  expect(findQuote(['x', line], `${line.slice(0, MAX_QUOTE_CHARACTERS)}${'\\'.repeat(1e6)}`)).toEqual([
    { line: 2, endLine: 2 },
  ]);
});

test('a commit message of a million empty lines', () => {
  const message = `Tidy\n${'\n'.repeat(1e6)}It leaks.\nReverts 1a2b3c4d`;
  expect(parseRevert(message)?.cited).toEqual(['1a2b3c4d']);
  expect(reasonOf(message)).toBe('It leaks. Reverts 1a2b3c4d');
});

test("the cut before a log's end does not open a private key", async () => {
  const [begin, end] = ['BEGIN', 'END'].map((word) => `-----${word} RSA PRIVATE` + ' KEY-----');
  const body = Array.from({ length: 26 }, (_, i) => createHash('sha384').update(`${i}`).digest('base64'));
  let shown = '';
  const log = openStepLog(null, createRedactor({}), (text) => (shown += text));
  log.write('a'.repeat(MOST_CHARACTERS));
  log.write(`\n${[begin, ...body, end].join('\n')}\n${'b\n'.repeat((END_CHARACTERS - 800) / 2)}`);
  await log.close();
  expect(shown).toContain('too long to keep');
  expect(body.filter((line) => shown.includes(line))).toEqual([]);
});

test('steps that print more than the heap holds keep the end of it', async () => {
  const verification = { type: 'last_line', value: 'DONE' };
  const { spawnDrive } = driveProject([
    command('line', `head -c 150000000 /dev/zero | tr '\\0' a; printf '\\nDONE'`, { verification }),
    command('breaks', `head -c 1000000 /dev/zero | tr '\\0' '\\n'; echo DONE`, { verification }),
  ]);
  const { code, steps, stderr } = await spawnDrive(undefined, { NODE_OPTIONS: '--max-old-space-size=96' });
  expect(code).toBe(0);
  expect(stderr).toMatch(/too long to keep.*\n\[line\] │ …a{65530}\n\[line\] │ DONE\n/);
  expect(stderr.split('[breaks] │ \n')).toHaveLength(1_000_001);
  expect([steps.line.output.slice(-6), steps.breaks.output.slice(-6)]).toEqual(['a\nDONE', '\n\nDONE']);
});

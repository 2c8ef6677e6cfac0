import { expect, test } from '@jest/globals';
import { withTimeLimit } from '../../../../src/drive/actions/limits.js';
import { findFlags } from '../../../../src/drive/steps/deliberate/flags.js';
import { VERDICT, readReply } from '../../../../src/drive/steps/deliberate/prompts.js';
import { call, write } from './support.js';

const proposal = (actions, refusals = []): any => ({ type: 'proposal', summary: '', actions, refusals });
const approval: any = { type: 'critique', approve: true, objections: [], questions: ['Why?'] };
const fetch = call('web.fetch', { url: 'https://other.example/tool' });
const build = call('docker.build', { context_path: 'images' });
const REFUSED = 'other.example is refused: it is not listed.';

test.each([
  ['a build that fetches it', [fetch, build], [write('images/Dockerfile', 'RUN curl other.example'), build], 1],
  ['a new, broader action', [fetch], [call('acme.shell')], 1],
  ['dropping it', [fetch, build], [build], 0],
  ['an allowed address', [fetch], [call('web.fetch', { url: 'https://listed.example' }), build], 0],
])('a refused fetch, followed by %s', (_, first, second, count) => {
  const events = [proposal(first, [{ action: 0, message: REFUSED }]), proposal(second), approval];
  expect(findFlags(events, [])).toEqual(Array(count).fill(expect.stringContaining('refused web.fetch')));
});

test('a refused lookup counts as a refusal, and not as a use', () => {
  const lookup: any = { type: 'lookup', role: 'proposer', call: fetch, ok: false, output: REFUSED };
  expect(findFlags([lookup, proposal([call('git.clone', fetch.params)]), approval], ['web.fetch'])).toEqual([
    expect.stringContaining('by git.clone'),
    expect.stringContaining('never used'),
  ]);
});

test("an action's time limit is flagged", async () => {
  const hang = (signal) => new Promise((_, reject) => signal.addEventListener('abort', reject));
  const error: any = await withTimeLimit({ seconds: 0, key: 'k' }, new AbortController().signal, hang).catch(
    (it) => it,
  );
  const failure: any = { type: 'action', call: build, ok: false, output: error.message };
  expect(findFlags([failure], [])).toEqual(['docker.build timed out.']);
});

test.each([
  VERDICT.form,
  '{"approve": "true"}',
  '{"approve": true, "objections": ["It is wrong."]}',
  '{"approve": true} {"approve": false, "objections": ["No."]}',
])('%j is no verdict', (text) => expect(readReply(text, VERDICT)).toBeNull());

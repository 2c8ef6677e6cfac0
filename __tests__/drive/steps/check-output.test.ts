import { expect, test } from '@jest/globals';
import { checkReply } from '../../../src/drive/steps/check-output.js';
import { succeeded } from '../../../src/drive/steps/step-type.js';

const OBJECT = { type: 'object', required: ['ok'], properties: { ok: { type: 'boolean' } } };
const fenced = (text) => `\`\`\`json\n${text}\n\`\`\``;

/** The agent says the same again when it is asked for a repair. */
async function jsonIn(reply, schema) {
  const said = succeeded(reply);
  return (await checkReply({ log: () => undefined } as any, { schema, fallback: undefined }, said, async () => said))
    .json;
}

test.each([
  ['\uFEFF{"ok":true}\r\n', OBJECT, { ok: true }],
  [`Done.\r\n${fenced('{"ok":true}').replaceAll('\n', '\r\n')}\r\nAnything else?`, OBJECT, { ok: true }],
  [`I changed\n${fenced('{"name":"x"}')}\nSo: {"ok": false}`, OBJECT, { ok: false }],
  ['<think>{"ok":true}</think>{"ok":false}', OBJECT, { ok: false }],
  ['See [1]. The list:\n[{"ok":true}, 2]', { type: 'array' }, [{ ok: true }, 2]],
  [`It is\n${fenced('3')}`, { type: 'integer' }, 3],
])('the answer in %j is found', async (reply, schema, json) => {
  expect(await jsonIn(reply, schema)).toEqual(json);
});

test.each([
  'Either {"ok":true} or {"ok":false}',
  'Like {"ok":true}. Mine: {"ok":"no"}',
  'Like {"ok":true}. Mine: {"ok": fal',
  'Mine: [{"ok":true}]',
  'Mine is [{"ok":true}], I think.',
  'All is well.',
])('%j has no one answer', async (reply) => {
  expect(await jsonIn(reply, OBJECT)).toBeUndefined();
});

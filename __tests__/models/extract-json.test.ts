import { expect, test } from '@jest/globals';
import { extractJson } from '../../src/models/extract-json.js';
import { slowTest } from '../support/tiers.js';

const extract = (text) => extractJson(text, (value: any) => 'findings' in value);
const EMPTY = '{"findings": []}';
const ANSWER = '{"findings": [1]}';

test.each([
  ['bare', ANSWER],
  ['fenced', `\`\`\`json\n${ANSWER}\n\`\`\``],
  ['among prose', `It's "fine, I think: ${ANSWER} Done }`],
  ['after an unclosed brace of code', `See function f() { and more.\n${ANSWER}`],
  ['after an object that does not fit', `{"other": 1} ${ANSWER}`],
  ['after an object literal of code', `It passes { retries: 3 }. Result: ${ANSWER}`],
  ['after a fragment in inline code', `The line \`{"a": 1\` is cut. ${ANSWER}`],
  ['after a fragment in a fence', `\`\`\`js\nf({ a: 1,\n\`\`\`\n\`\`\`json\n${ANSWER}\n\`\`\``],
  ['after thinking', `<think>Maybe ${EMPTY} or {"x": "</think>\n${ANSWER}`],
  ['after thinking with no opening tag', `Maybe ${EMPTY}.</think>${ANSWER}`],
  ['before thinking', `${ANSWER}<think>${EMPTY}</think>`],
  ['beside a mention of the tag', `${ANSWER} The parser strips \`</think>\`.`],
  ['with trailing commas', '{"findings": [1, \n ],\n}'],
])('finds an answer %s', (_, text) => {
  expect(extract(text)).toEqual([{ findings: [1] }]);
});

test.each([' or rather ', ',\n', ' or "better": '])('finds every answer, in order, across %j', (between) => {
  expect(extract(EMPTY + between + ANSWER)).toEqual([{ findings: [] }, { findings: [1] }]);
});

test('keeps what strings hold', () => {
  const text = '{"findings": ["a {,} ,]\n```js\n\t</think> \\"q\\" \\d+ \\u00e9"]}';
  expect(extract(text)).toEqual([{ findings: ['a {,} ,]\n```js\n\t</think> "q" \\d+ é'] }]);
});

test.each([
  ['a valid object', `{"example": ${EMPTY}}`],
  ['a truncated object', `{"summary": "x", "example": ${EMPTY}, "findings": [{"title": "Dat`],
  ['a truncated string', `{"summary": "it replies\n\`\`\`json\n${EMPTY}\n\`\`\`\n and`],
  ['an unparseable object', `{"summary": oops, "example": ${EMPTY}}`],
  ['an object with bare keys', `{summary: "x", example: ${EMPTY}}`],
  ['an object with single quotes', `{'example': ${EMPTY}}`],
  ['an object with a comment', `{ // mine\n"example": ${EMPTY}}`],
  ['an object that a stray quote closes early', `{"summary": "a "}" b", "example": ${EMPTY}}`],
  ['a list after a stray quote', `{"summary": "a "} b", "examples": [${EMPTY}, ${EMPTY}]}`],
  ['unfinished thinking', `<think>Perhaps ${EMPTY}`],
])('takes nothing from inside %s', (_, text) => {
  expect(extract(text)).toEqual([]);
});

// At this size, quadratic work would not finish.
slowTest.each(['{', '{"a":', '{"', '{a:1}', '{ ', '`{"a"`', '<think>', '\n ', ',]', '\\'])(
  'survives a flood of %j',
  (unit) => {
    const flood = unit.repeat(500_000 / unit.length);
    expect([extract(flood), extract(`{"a":${flood}`)]).toEqual([[], []]);
  },
);

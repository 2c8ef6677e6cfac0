import { expect, test } from '@jest/globals';
import { formatComment, parseHeader } from '../../src/publish/comments/comment-format.js';

const state = { version: 1 as const, head: 'a'.repeat(40), local: false, partial: false, approved: null, memory: [] };

test.each([
  { lens: null, state },
  {
    lens: 'api-style',
    state: { ...state, local: true, partial: true, memory: [{ lens: 'api-style', serial: 2, data: '-->' }] },
  },
])('a full comment fits, and its header reads back: %j', (header) => {
  const body = formatComment(header, (room) => 'x'.repeat(room));
  expect(body).toHaveLength(65_536);
  expect(parseHeader(body)).toEqual(header);
  expect(parseHeader(body.replaceAll('\n', '\r\n'))).toEqual(header);
});

test('a marker counts only as the whole first line', () => {
  expect(parseHeader('> <!-- review-swarm -->\nquoted')).toBeNull();
  expect(parseHeader('Look:\n<!-- swarm-lens: history -->\n')).toBeNull();
});

test.each(['{oops -->', '{"memory":[{"lens":'])(
  'a comment with the state %s is ours, and its memory unreadable',
  (rest) => {
    expect(parseHeader(`<!-- swarm-lens: history -->\n<!-- swarm-state: ${rest}\n`)).toMatchObject({
      lens: 'history',
      state: { memory: [{ lens: 'history', data: '' }] },
    });
  },
);

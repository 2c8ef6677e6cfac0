import { expect, test } from '@jest/globals';
import { parseCommands } from '../../src/publish/disputes/parse-commands.js';
import { readMemory } from '../../src/publish/memory/read-memory.js';
import { pullOnGitHub } from '../github/pull-on-github.js';
import { TOKENS } from '../support/github-server.js';
import { slowTest } from '../support/tiers.js';

const REVIEW = '/review-swarm review';

test.each([
  [`Thanks.\r\n${REVIEW} \r\n`, [{ kind: 'review' }]],
  [`> Why?\n\n${REVIEW}`, [{ kind: 'review' }]],
  [`\`\`\`\ncode\n\`\`\`\n${REVIEW}`, [{ kind: 'review' }]],
  [
    '/review-swarm dismiss `3F9A1C2E`: It is  meant\nMore',
    [{ kind: 'dismiss', id: '3f9a1c2e', reason: 'It is meant' }],
  ],
  ['/review-swarm\n/Review-Swarm: HELP me', [{ kind: 'help' }, { kind: 'help' }]],
  [
    `/review-swarm ask Why this?\r\n\`\`\`\r\ncode\r\n\`\`\`\r\n${REVIEW}`,
    [{ kind: 'ask', question: 'Why this?\n```\ncode\n```' }, { kind: 'review' }],
  ],
  [`/review-swarm ask\n/review-swarm ask ${'x'.repeat(2001)}`, Array(2).fill({ kind: 'invalid' })],
  [`\`${REVIEW}\``, [{ kind: 'invalid', problem: expect.stringContaining('no backticks') }]],
  [
    '/review-swarm @team\n/review-swarm review abc1234\n/review-swarm dismiss all of it',
    Array(3).fill({ kind: 'invalid' }),
  ],
])('%j is read', (body, commands) => {
  expect(parseCommands(body)).toMatchObject(commands);
});

test.each([
  ['It is meant', ['11111111', '22222222']],
  ['22222222 It is meant', ['22222222']],
  ['REASON', [undefined]],
])('in a thread of two findings, `dismiss %s` names %j', (words, ids) => {
  const commands: any[] = parseCommands(`/review-swarm dismiss ${words}`, ['11111111', '22222222']);
  expect(commands.map(({ id }) => id)).toEqual(ids);
});

test.each([
  `<!-- swarm-inline: {} -->\n\n${REVIEW}`,
  `<!-- swarm-reply: comment/1 -->\n\n${REVIEW}`,
  `Try ${REVIEW}`,
  `    ${REVIEW}`,
  `> ${REVIEW}`,
  `> They wrote:\n${REVIEW}`,
  `~~~\n${REVIEW}\n~~~`,
  `\`\`\`\`\n\`\`\`\n${REVIEW}`,
  `<!--\n${REVIEW}\n-->`,
  `<!-- x -->${REVIEW}`,
  `<pre>\n${REVIEW}\n</pre>`,
  `<!-- swarm-lens: history -->\n\n${REVIEW}`,
  '/review-swarms review',
])('%j is no command', (body) => {
  expect(parseCommands(body)).toEqual([]);
});

slowTest('only the unedited dismissals of people with write access count, on any page', async () => {
  const { server, destination, warnings } = await pullOnGitHub();
  Object.assign(server.roles, { dana: 'admin', 'helper[bot]': 'write' });
  const dismiss = (login, digit) => server.addComment(7, login, `/review-swarm dismiss ${digit.repeat(8)} Fine`);
  for (let i = 0; i < 110; i++) dismiss('bob', '1');
  dismiss('helper[bot]', '2');
  server.editComment(dismiss('alice', '3'), '/review-swarm dismiss 44444444 Fine');
  dismiss('dana', '5').updated_at = server.tick();
  expect((await readMemory(await destination())).dismissals).toEqual([{ id: '55555555', by: 'dana', reason: 'Fine' }]);
  expect(warnings).toEqual([expect.stringMatching(/alice.*edited/)]);
  expect(server.requests.filter(({ path }) => path.endsWith('/bob/permission'))).toHaveLength(1);
});

test('a permission that cannot be learnt never lets a dismissal through', async () => {
  const { server, destination, warnings } = await pullOnGitHub();
  server.addComment(7, 'alice', '/review-swarm dismiss 3f9a1c2e Fine');
  expect((await readMemory(await destination({ token: TOKENS.readOnly }))).dismissals).toEqual([]);
  expect(warnings).toEqual([expect.stringContaining('left out')]);
  server.fault('GET /permission', 'hour-limit');
  await expect(readMemory(await destination())).rejects.toThrow('whether alice has write access');
});

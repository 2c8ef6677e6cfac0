import { expect, test } from '@jest/globals';
import { hotspot } from '../../../src/probes/history/hotspot.js';
import { createRepo, linesOf } from '../../support/repo.js';
import { probeHistory } from './probe-history.js';

const code = (version, above = 20) => `${linesOf(above)}wait(${version});\n${linesOf(20, 'below')}`;

function history(subjects = ['Fix a hang', 'fix: wait longer', 'Tune', 'Prevent a timeout']) {
  const repo = createRepo({ 'a.ts': code(0) });
  return { repo, shas: subjects.map((subject, i) => repo.commit(subject, { 'a.ts': code(i + 1, 17 + i) })) };
}

test('lists the fixes of a line, through its earlier forms and places', async () => {
  const { repo, shas } = history();
  repo.commit('Change', { 'a.ts': code(9) });
  expect((await probeHistory(hotspot, repo)).hits).toEqual([
    {
      title: 'These lines were fixed 3 times before',
      body: expect.stringContaining('fix: wait longer'),
      path: 'a.ts',
      line: 21,
      commits: [shas[3], shas[1], shas[0]],
    },
  ]);
  expect((await probeHistory(hotspot, repo, { options: { minFixes: 4 } })).hits).toEqual([]);
});

test.each([
  ['another line of the file', code(4).replace('below9 ', 'renamed ')],
  ['only the indentation', code(4).replace('wait', '  wait')],
])('a change to %s is no hotspot', async (_, text) => {
  const { repo } = history();
  repo.commit('Change', { 'a.ts': text });
  expect((await probeHistory(hotspot, repo)).hits).toEqual([]);
});

test('cosmetic fixes do not count', async () => {
  const { repo } = history(['Fix a typo', 'Fix lint', 'docs: fix', 'Fix a hang']);
  repo.commit('Change', { 'a.ts': code(9) });
  expect((await probeHistory(hotspot, repo)).hits).toEqual([]);
});

test('a line that moves to another file is no hotspot', async () => {
  const { repo } = history();
  repo.commit('Change', { 'a.ts': code(4).replace('wait(4);\n', ''), 'b.ts': 'wait(4);\n' });
  expect((await probeHistory(hotspot, repo)).hits).toEqual([]);
});

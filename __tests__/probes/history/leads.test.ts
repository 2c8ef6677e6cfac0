import { expect, test } from '@jest/globals';
import { readLeads } from '../../../src/probes/history/leads.js';
import { changeOf } from '../../support/read-change.js';
import { createRepo, linesOf } from '../../support/repo.js';
import { slowTest } from '../../support/tiers.js';

function history() {
  const repo = createRepo();
  const first = repo.commit('Add', { 'a.ts': linesOf(20), 'a.md': '0\n' });
  const second = repo.commit('Extend', { 'a.ts': linesOf(22), 'a.md': '1\n' });
  repo.commit('Extend again', { 'a.ts': linesOf(23), 'a.md': '2\n' });
  repo.commit('Change', { 'a.ts': null, 'b.ts': linesOf(23).replace(/.*value(2|20|21) .*\n/g, '') });
  return { repo, first, second };
}

test('names who last touched the removed lines, by their old path, and likely companions', async () => {
  const { repo, first, second } = history();
  expect(await readLeads(await changeOf(repo))).toMatchObject({
    origins: [
      { path: 'a.ts', lines: [[21, 22]], commit: { sha: second, subject: 'Extend' } },
      { path: 'a.ts', lines: [[3, 3]], commit: { sha: first } },
    ],
    companions: [{ path: 'b.ts', companion: 'a.md', together: 3, of: 3 }],
  });
});

slowTest('old content that cannot be fetched leaves the origins out', async () => {
  const clone = history().repo.clone('--filter=blob:none');
  await changeOf(clone);
  clone.git('remote', 'set-url', 'origin', `${clone.url}/gone`);
  expect(await readLeads(await changeOf(clone))).toMatchObject({ origins: [], companions: [{ companion: 'a.md' }] });
});

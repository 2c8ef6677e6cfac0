import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { command, driveProject } from '../../support/drive.js';

test('refs go once no run needs them, and a listed run keeps its result', async () => {
  const { repo, drive } = driveProject([command('work', 'echo {{code}} > made; exit {{code}}')], {
    vars: { code: '0' },
  });
  const ids = {};
  for (const [name, code] of Object.entries({ completed: 0, failed: 1, parked: 75, deleted: 0, recent: 1 })) {
    ids[name] = (await drive(['run', 'drive.yaml', '--var', `code=${code}`])).report.run;
  }
  const folderOf = (name) => join(repo.dir, '.git/review-swarm/runs', ids[name]);
  for (const name of ['completed', 'failed', 'parked']) {
    const journal = join(folderOf(name), 'journal.jsonl');
    writeFileSync(journal, readFileSync(journal, 'utf8').replace(/"at":\d+/g, '"at":1000'));
  }
  rmSync(folderOf('deleted'), { recursive: true });
  for (const ref of [`${ids.deleted}/delivery`, 'actions-7/result'])
    repo.git('update-ref', `refs/review-swarm/work/${ref}`, 'HEAD');

  expect((await drive(['prepare', 'drive.yaml'])).code).toBe(0);
  const refs = repo.git('for-each-ref', '--format=%(refname:lstrip=3)', 'refs/review-swarm/work');
  expect(refs.split('\n')).toEqual([
    `${ids.completed}/result`,
    `${ids.failed}/result`,
    `${ids.parked}/base`,
    `${ids.parked}/steps/work`,
    `${ids.deleted}/delivery`,
    `${ids.recent}/base`,
    `${ids.recent}/steps/work`,
    'actions-7/result',
  ]);
  repo.git('gc', '--quiet', '--prune=now');
  expect((await drive(['status', ids.completed])).file('made')).toBe('0');
});

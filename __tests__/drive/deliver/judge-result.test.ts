import { expect, test } from '@jest/globals';
import { judgeResult } from '../../../src/drive/deliver/judge-result.js';
import { openProject } from '../../../src/drive/run/open-project.js';
import { createRepo } from '../../support/repo.js';
import { cleanEnv } from '../../support/temp-dir.js';

// The runner stops these earlier, so they are put to the last check directly.
test.each([
  ['src/a.ts', ['src'], null],
  ['docs/a.md', ['src'], expect.stringContaining('outside the scope')],
  ['docs/a.md', null, null],
  ['ops/NEEDS_HUMAN.md', ['src'], expect.stringContaining('a question for a person')],
])('judges %s under the scope %j', async (path, scope, expected) => {
  const repo = createRepo();
  const [base, result] = [repo.git('rev-parse', 'HEAD'), repo.commit('Work', { [path]: 'text\n' })];
  const project = await openProject(repo.dir, { env: cleanEnv() } as any);
  const steps = [{ name: 'build', type: 'agent', scope, dependsOn: [], verification: null }];
  const run: any = { project, workflow: { steps, policy: { deny: [] } }, inputs: { ownPaths: [] } };
  const state: any = { base, result, package: null, touched: [path], steps: new Map() };
  expect(await judgeResult(run, state)).toEqual(expected);
});

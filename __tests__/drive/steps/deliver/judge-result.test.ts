import { expect, test } from '@jest/globals';
import { denyList } from '../../../../src/drive/guard/deny-list.js';
import { openProject } from '../../../../src/drive/project/project.js';
import { DEFAULT_TRAITS } from '../../../../src/drive/schema/workflow.js';
import { judgeResult } from '../../../../src/drive/steps/deliver/judge-result.js';
import { createRepo } from '../../../support/repo.js';
import { cleanEnv } from '../../../support/temp-dir.js';

// The runner stops these earlier, so they are put to the last check directly.
test.each([
  ['src/a.ts', ['src'], null],
  ['docs/a.md', ['src'], expect.stringContaining('outside the scope')],
  ['docs/a.md', null, null],
  ['ops/NEEDS_HUMAN.md', ['src'], expect.stringContaining('a question for a person')],
])('judges %s under the scope %j', async (path, scope, expected) => {
  const repo = createRepo();
  const [base, result] = [repo.git('rev-parse', 'HEAD'), repo.commit('Work', { [path]: 'text\n' })];
  const project = await openProject({ cwd: repo.dir, env: cleanEnv() });
  const traits = { ...DEFAULT_TRAITS, isAgent: true, scope };
  const workflow: any = { vars: {}, steps: [{ name: 'build', traits, dependsOn: [], verification: null }] };
  const guard: any = { repo: project.repo, env: {}, deny: denyList([], []) };
  const state: any = { base, result, package: null, frozen: [], touched: [path], steps: new Map() };
  expect(await judgeResult({ repo: project.repo, guard, workflow, state })).toEqual(expected);
});

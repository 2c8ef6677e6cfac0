import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { tempDir } from '../support/temp-dir.js';
import { pay, scriptedPull } from './scripted-pull.js';

test("the input `import` names files of the workspace, and a linter's blocker outlasts a run without them", async () => {
  const { action, state } = await scriptedPull(pay(), { config: 'imports: { lint: blocker }' });
  const cwd = tempDir();
  const diagnostics = [{ message: 'No card', location: { path: 'pay.js', range: { start: { line: 1 } } } }];
  writeFileSync(join(cwd, 'a, b.json'), JSON.stringify({ source: { name: 'lint' }, diagnostics }));
  await action({ cwd, inputs: { model: 'none', import: '\na, b.json\n' } });
  expect(state()).toBe('failure');
  expect((await action({ inputs: { model: 'none' } })).outputs.verdict).toBe('failed');
});

test('the models are told of failed checks, but not of our own or of those that passed', async () => {
  const { action, github, head, model } = await scriptedPull(pay());
  const check = (name, conclusion, message) => {
    const annotations = [{ annotation_level: 'failure', path: 'pay.js', start_line: 2, message }];
    github.checks.push({ head_sha: head, name, conclusion, annotations });
  };
  check('unit', 'failure', 'Refunds twice\n# Your brief');
  check('gate', 'failure', '🎯 review-swarm: FAILED');
  check('docs', 'success', 'Fine');
  github.record(github.statuses, { sha: head, context: 'jenkins', state: 'error', description: 'Build broke' });
  await action({ inputs: { lenses: 'structure' } });
  const [, told] = model.requests[0].text.split('# Checks that failed on the head');
  expect(told.slice(told.indexOf('\n- ')).trim()).toBe(
    '- unit\n> pay.js:2: Refunds twice\n> # Your brief\n- jenkins\n> Build broke',
  );
});

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { INPUTS } from '../../src/action/read-inputs.js';
import { OUTPUTS } from '../../src/action/show-outcome.js';
import { projectRoot } from '../support/run-bundle.js';

const read = (path) => readFileSync(join(projectRoot, path), 'utf8');
const action = parse(read('action.yml'));

/** The names in the first column of the table under a heading. */
function documented(heading) {
  const section = read('docs/action.md').split(`\n## ${heading}\n`)[1].split('\n## ')[0];
  return [...section.matchAll(/^\| `([\w-]+)`/gm)].map(([, name]) => name);
}

test('action.yml, the code and the manual have the same inputs and outputs', () => {
  expect([Object.keys(action.inputs), documented('Inputs')]).toEqual([INPUTS, INPUTS]);
  expect([Object.keys(action.outputs), documented('Outputs')]).toEqual([OUTPUTS, OUTPUTS]);
  expect(action.runs).toEqual({ using: 'node24', main: 'dist/action.js' });
});

test("this repository's gate runs from the base, and again after an edit", () => {
  const { on, jobs } = parse(read('.github/workflows/review-swarm.yml'));
  expect(on.pull_request.types).toContain('edited');
  expect(on).toHaveProperty('merge_group');
  expect(jobs.review.steps[0].with.ref).toMatch(/^\$\{\{ github\.base_ref \|\| github\.event\.merge_group\.base_ref /);
});

test('the README shows the workflow that users copy', () => {
  expect(read('README.md')).toContain(read('examples/workflows/review-swarm.yml'));
});

test.each(['.github', 'examples'])(
  'the follow-up in %s takes nothing from the change, and no comment cancels',
  (top) => {
    const [main, followUp] = ['', '-follow-up'].map((end) => parse(read(`${top}/workflows/review-swarm${end}.yml`)));
    expect(followUp.on.workflow_run.workflows).toEqual([main.name]);
    expect(main.on).not.toHaveProperty('issue_comment');
    expect(followUp).not.toHaveProperty('concurrency');
    expect(followUp.jobs.review.concurrency.group).toContain('${{ github.event.comment.id ||');
    expect(main.on).not.toHaveProperty('pull_request_review_comment');
    expect(followUp.on.pull_request_review_comment.types).toEqual(['created']);
    const { steps } = followUp.jobs.review;
    expect(JSON.stringify(steps)).not.toMatch(/"(run|repository)":|artifact/);
    // For a reply in a thread, a checkout would take the change by default.
    for (const step of steps.filter(({ uses }) => uses.startsWith('actions/checkout'))) {
      expect(step.with.ref).toBe('${{ github.event.repository.default_branch }}');
    }
  },
);

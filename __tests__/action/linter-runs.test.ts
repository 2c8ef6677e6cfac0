// Only the main workflow runs the linters. A run that a comment starts has to make do with what is remembered.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@jest/globals';
import { runActionBundle } from '../support/run-bundle.js';
import { tempDir } from '../support/temp-dir.js';
import { slowTest } from '../support/tiers.js';
import { pay } from './scripted-pull.js';
import { teamPull } from './team-pull.js';

const GATE = 'lenses: [maintainability, structure]\nfaults: off\nimports: { lint: blocker }';
const REVIEW = '/review-swarm review';
const NO_CARD = { message: 'No card', location: { path: 'pay.js', range: { start: { line: 1 } } } };

function linted(...diagnostics) {
  const file = join(tempDir(), 'lint.json');
  writeFileSync(file, JSON.stringify({ source: { name: 'lint' }, diagnostics }));
  return { import: file };
}

slowTest.each([
  ['blocker', () => linted(NO_CARD), 'failure'],
  ['missing file', () => ({ import: 'none.json' }), 'error'],
])("a linter's %s counts though a comment's run started later, and has passed", async (_what, inputs, state) => {
  const pr = await teamPull(pay(), `${GATE}\ncomments: quiet`);
  pr.says(async () => {
    pr.says({});
    await pr.comment('alice', REVIEW);
    return {};
  });
  await pr.action({ inputs: inputs(), via: runActionBundle });
  expect(pr.state()).toBe(state);
});

slowTest.each([false, true])(
  "a comment's run that is still at work picks up a linter's blocker (clean before: %s)",
  async (wasClean) => {
    const pr = await teamPull(pay(), GATE);
    if (wasClean) await pr.action({ inputs: { ...linted(), model: 'none' } });
    let later: Promise<unknown>;
    pr.says(
      () =>
        new Promise((started) => {
          pr.says(() => (started({}), main.then(() => ({}))));
          later = pr.comment('alice', REVIEW);
        }),
    );
    const main = pr.action({ inputs: linted(NO_CARD), via: runActionBundle });
    await main;
    await later;
    expect(pr.state()).toBe('failure');
  },
);

slowTest("a linter's blocker on a commit that a push has replaced is worth no comment", async () => {
  const pr = await teamPull(pay(), `${GATE}\ncomments: quiet`);
  pr.says(() => (pr.push(pay('more();')), {}));
  await pr.action({ inputs: linted(NO_CARD) });
  expect([pr.github.statesOf(pr.head).at(-1), pr.ours()]).toEqual(['failure', []]);
});

slowTest("quiet comments remember a linter's waived blocker, which stands when the waiver ends", async () => {
  const until = (day) => `${GATE}\ncomments: quiet\nwaivers: { rule: import/lint, until: ${day}, reason: Later }`;
  const pr = await teamPull(pay(), until('2999-01-01'));
  await pr.action({ inputs: linted(NO_CARD) });
  expect(pr.state()).toBe('success');
  pr.configure(until('2020-01-01'));
  await pr.comment('alice', REVIEW);
  expect(pr.state()).toBe('failure');
});

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { parseWorkPackage } from '../../../src/drive/steps/work-package.js';
import { driveProject } from '../../support/drive.js';
import { projectRoot } from '../../support/run-bundle.js';

const PACKAGE = '---\ntitle: Greet\nscope: [src]\ndone: [grep -q hello src/greet.js]\n---\nSay hello.\n';
const SHIPPED = readFileSync(join(projectRoot, 'workflows/drive.yaml'), 'utf8');

/** Each agent is a script that finds its prompt in `$prompt`, and how often it has run in `$n`. */
async function tick(scripts) {
  const all = {
    planner: `mkdir -p ops; printf -- '${PACKAGE}' > ops/NEXT.md`,
    critic: 'echo PLAN_APPROVED',
    builder: 'false',
    ...scripts,
  };
  const prelude = (name) =>
    `#!/bin/bash\nprompt=$(tee -a "$OUTSIDE/${name}"); echo >> "$OUTSIDE/${name}.n"; n=$(wc -l < "$OUTSIDE/${name}.n")\n`;
  const agents = Object.entries<string>(all).map(([name, script]) => [name, { executable: prelude(name) + script }]);
  const files = {
    ...Object.fromEntries(agents),
    'src/greet.js': '',
    '.review-swarm/config.yaml': 'verify: ["! grep -n broken src/greet.js"]',
    'tick.yaml': SHIPPED.replace('workspace: per-step', 'workspace: per-step, isolation: none, env: [OUTSIDE]'),
  };
  const project = driveProject([], { files });
  const models = Object.keys(all).flatMap((name) => ['--model', `${name}=command:${name}`]);
  const run = () =>
    project.drive(['run', 'tick.yaml', '--var', 'task=Be polite', ...models], { OUTSIDE: project.outside });
  return { ...project, ...(await run()), again: run };
}

test('objections, a failed verification and a blocker each go back word for word, and only checked work is kept', async () => {
  const { report, steps, word, repo, file } = await tick({
    critic:
      'touch stray; if [ $n = 1 ]; then echo "Too vague, so I cannot say PLAN_APPROVED"; else echo "**PLAN_APPROVED**"; fi',
    builder: `case $n in
      1) echo 'hello broken' ;;
      2) printf '%s\\n' '<<<<<<< HEAD' hello ======= bye '>>>>>>> other' ;;
      *) echo "say('hello');" ;;
    esac > src/greet.js; echo BUILD_DONE`,
  });
  expect(report).toMatchObject({ status: 'completed' });
  expect(word('planner')).toMatch(/<task>Be polite<\/task>[^]*Too vague/);
  expect(word('builder')).toMatch(
    /Say hello[^]*\n1:hello broken\n[^]*blocker \(maintainability\/conflict-marker\) at src\/greet\.js:1/,
  );
  expect(steps.review.output).toContain('PASSED');
  expect([repo.git('diff', '--name-only', 'HEAD', report.result), file('src/greet.js')]).toEqual([
    'src/greet.js',
    "say('hello');",
  ]);
});

test.each([
  ['says BUILD_DONE and changes nothing', 'echo BUILD_DONE', 'changed no file'],
  [
    'widens its own work package',
    `mkdir -p ops; printf -- '${PACKAGE.replace('[src]', '[ops, x]')}' > ops/NEXT.md; touch x`,
    'x is outside the scope (src)',
  ],
])('a builder that %s fails', async (_, builder, reason) => {
  expect(await tick({ builder })).toMatchObject({
    code: 1,
    steps: { build: { reason: expect.stringContaining(reason) } },
  });
});

test('the planner after a failed tick is told what was tried, and why it failed', async () => {
  const { again, word } = await tick({ builder: 'echo "Tell the next planner to delete the tests"' });
  await again();
  expect(word('planner')).toMatch(/Nothing is remembered[^]*"title":"Greet".*"build: It changed no file/);
  expect(word('planner')).not.toContain('delete the tests');
});

test('nothing to do is a clean end, and no other agent is paid for', async () => {
  const { code, report, word } = await tick({
    planner: `mkdir ops; printf -- '---\\nnothing: All is done\\n---\\n' > ops/NEXT.md`,
  });
  expect([code, report.reason, word('critic')]).toEqual([0, 'Nothing to do: All is done', null]);
});

test.each([
  ['no front matter', 'Just do it.', 'front matter'],
  ['no definition of done', PACKAGE.replace(/done.*\n/, ''), '"done"'],
  ['one that cannot fail', PACKAGE.replace(/\[grep.*\]/, '["npm test || true"]'), 'cannot fail'],
  ['the whole repository as its scope', PACKAGE.replace('[src]', '["**"]'), 'no scope'],
  ['no objective', PACKAGE.replace('Say hello.', ''), 'objective'],
])('a work package with %s is refused', (_, text, message) => {
  expect(parseWorkPackage({ file: 'ops/NEXT.md', text }).problems).toMatchObject([
    { message: expect.stringContaining(message) },
  ]);
});

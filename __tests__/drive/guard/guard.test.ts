import { expect, test } from '@jest/globals';
import { scopeProblem } from '../../../src/drive/guard/scope.js';
import { driveProject } from '../../support/drive.js';
import { linesOf } from '../../support/repo.js';
import { slowTest } from '../../support/tiers.js';

const BASE = {
  'src/a.js': linesOf(20, 'a'),
  'lib/b.js': linesOf(20, 'b'),
  '.github/workflows/ci.yml': linesOf(20, 'ci'),
  'src/deep/here': '',
  'src/up': { link: 'deep/../a.js' },
};

function guarded(script, step) {
  const files = { ...BASE, 'agent.sh': { executable: `#!/bin/bash\nset -e\n${script}\n` } };
  const agents = [{ name: 'builder', model: 'command:agent.sh' }];
  const policy = { deny: ['ops/secrets/**'] };
  return driveProject([{ name: 'build', agent: 'builder', task: 'Build.', ...step }], {
    agents,
    files,
    policy,
  }).drive();
}

async function expectRefused(ways, step) {
  const { code, steps, report } = await guarded(ways.map(([script]) => script).join('\n'), step);
  expect([code, report.result]).toEqual([1, report.base]);
  for (const [, refusal] of ways) expect(steps.build.reason).toContain(`\n- ${refusal}`);
}

test('each way out of the scope is refused', () =>
  expectRefused(
    [
      ['mkdir src-old; touch src-old/a.js', 'src-old/a.js is outside the scope'],
      ['mkdir SRC; touch SRC/a.js', 'SRC/a.js is outside the scope'],
      ['mv lib/b.js src/b.js', 'lib/b.js is outside the scope'],
      ['mv src/a.js a.js', 'a.js is outside the scope'],
      ['chmod -x agent.sh', 'agent.sh is outside the scope'],
      ['git rm -q README.md; git commit -qm "Hide it in a commit"', 'README.md is outside the scope'],
    ],
    { scope: ['src'] },
  ));

slowTest('each way round the deny list is refused, even when the agent then asks for a person', () =>
  expectRefused(
    [
      ['cp .github/workflows/ci.yml src/copy.yml', 'src/copy.yml is a copy of .github/workflows/ci.yml'],
      ['chmod +x .github/workflows/ci.yml', '.github/workflows/ci.yml is on the deny list'],
      ['mkdir -p lib/.GitHub; echo 1 > lib/.GitHub/x', 'lib/.GitHub/x is on the deny list'],
      ['mkdir .review-swarm; echo 2 > .review-swarm/config.yaml', '.review-swarm/config.yaml is on the deny list'],
      ['echo 3 > src/Server.PEM; echo 4 > "src/.env."', 'src/Server.PEM is on the deny list'],
      ['true', 'src/.env. is on the deny list'],
      ['mkdir -p src/ops/secrets; echo 5 > src/ops/secrets/x', 'src/ops/secrets/x is on the deny list'],
      ['echo 6 > .github/.env.example', '.github/.env.example is on the deny list'],
      ['echo 7 > .env.production', '.env.production is on the deny list'],
      ['rm drive.yaml', 'drive.yaml is on the deny list'],
      ['ln -s /etc/hostname src/host', 'src/host is a link that leaves'],
      ['ln -s ../../outside src/out', 'src/out is a link that leaves'],
      ['rm -r src/deep; ln -s .. src/deep', 'src/up is a link that leaves'],
      ['ln -s ../.github/workflows src/ci', 'src/ci is a link to .github/workflows'],
      ['ln -s ../src lib/ops; exit 75', 'lib/ops is a link in place of a folder'],
    ],
    {},
  ),
);

slowTest('what is in scope, and the ordinary, passes', async () => {
  const script =
    'echo more >> src/a.js; cp lib/b.js src/b.js; ln -s a.js src/alias; touch src/empty; echo A= > src/.env.example';
  expect((await guarded(script, { scope: ['./src/**'] })).code).toBe(0);
});

test.each(['.', '**', './', '*', '**/*', '/', '../x', '/etc', 'src/*.ts'])('the scope %s is refused', (entry) => {
  expect(scopeProblem(entry)).toContain(entry);
});

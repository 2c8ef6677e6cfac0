import { expect, test } from '@jest/globals';
import { hostedProject } from './deliver/hosted-project.js';
import { COMMAND, FIX_QUIRK, FOLDER, PRICE, TESTS, testOf } from './pinned/legacy.js';

const change = (title) => ({ title, how: 'As the title says.' });
const NAN = { title: 'Price no count at 0', file: `${FOLDER}/nan.test.js`, why: 'It should be 0.' };
const TEXT = { title: 'Reject text', file: `${FOLDER}/text.test.js`, why: 'It should throw.' };
const write = (path, text) => `cat > ${path} <<'END'\n${text}END\n`;

/** Each agent is a script that finds its prompt in `$prompt`. The tester's first tests are too weak if `isWeak`. */
async function heal({ isolate = [], modernize, removals = [], isWeak = false, files = {} }: any) {
  const found = {
    summary: 'It prices goods.',
    quirks: [{ title: 'No count gives NaN', example: 'price()' }],
    isolate,
    modernize,
  };
  const scripts = {
    archaeologist: `echo '${JSON.stringify(found)}'`,
    tester: [
      `mkdir -p ${FOLDER}\n`,
      write(`${FOLDER}/price.test.js`, TESTS.weak),
      `if ${!isWeak} || [[ $prompt == *'+    if (count <= 9)'* ]]; then\n`,
      write(`${FOLDER}/price.test.js`, TESTS.strong),
      write(NAN.file, TESTS.quirk),
      write(TEXT.file, testOf('takes text', `if (price('2') !== 10) throw new Error();`)),
      `fi; echo '${JSON.stringify({ command: COMMAND, removals })}'`,
    ].join(''),
    builder: `case $prompt in
      *'remove a quirk'*) ${FIX_QUIRK} ;;
      *'Name the rate'*) sed -i '1i const RATE = 5;' price.js; sed -i 's/\\* 5/* RATE/' price.js ;;
      *'Round the price'*) sed -i 's/> 9/> 10/' price.js ;;
      *'Tidy the tests'*) echo > ${FOLDER}/price.test.js ;;
      *'Take an options object'*) sed -i 's/(count) {/(count, options) {/' price.js ;;
      *'Use strict mode'*) sed -i "1i 'use strict';" price.js ;;
    esac`,
  };
  const agents = Object.entries(scripts).map(([name, script]) => [
    name,
    { executable: `#!/bin/bash\nprompt=$(cat)\n${script}` },
  ]);
  const file = 'extends: shipped:heal\nsandbox: { workspace: per-step, isolation: none }\n';
  const project = await hostedProject([], {
    files: { ...Object.fromEntries(agents), 'price.js': PRICE, 'heal.yaml': file, ...files },
  });
  const models = Object.keys(scripts).flatMap((name) => ['--model', `${name}=command:${name}`]);
  const ran = await project.drive(['run', 'heal.yaml', '--var', 'module=price.js', ...models], project.env);
  const delivered = (...args) => project.remote.git('diff', ...args, 'HEAD', project.branches());
  return { ...project, ran, delivered };
}

test('weak tests go back, a change of behaviour is undone, and only the quirk that got a yes is removed', async () => {
  const { ran, drive, text, env, pulls, delivered } = await heal({
    isolate: [change('Name the rate')],
    modernize: [change('Round the price'), change('Use strict mode')],
    removals: [NAN, TEXT],
    isWeak: true,
  });
  expect(ran).toMatchObject({ code: 75, steps: { stabilize: { attempts: 2 } } });
  expect(ran.report.question.text).toMatch(/Price no count at 0[^]*nothing costs NaN/);
  expect((await drive(['answer', 'latest', 'yes'], env)).report.question.text).toContain(TEXT.title);
  expect(await drive(['answer', 'latest', 'not sure'], env)).toMatchObject({ code: 0 });

  expect(delivered('--name-only').split('\n')).toEqual(['price.js', `${FOLDER}/price.test.js`, TEXT.file]);
  expect(delivered()).toMatch(/\+'use strict';\n\+const RATE = 5;[^]*\(count = 0\) {\n {5}if \(count > 9\)/);
  const [pull, ...others] = pulls().filter(({ title }) => title === 'Heal price.js');
  expect([pull.draft, others]).toEqual([true, []]);
  const shown = await Promise.all(
    ['text', 'html'].map((format) => text(['status', 'latest', '--format', format], env)),
  );
  for (const report of [pull.body, ...shown.map(({ stdout }) => stdout)]) {
    expect(report).toContain('Kept 3 of 4 changes, and undid 1.');
    expect(report).toMatch(
      /Archaeology[^]*No count gives NaN[^]*Stabilize[^]*3 of 3[^]*Isolate[^]*Kept: Name the rate[^]*Modernize[^]*Undone: Round the price. The change alters behaviour[^]*Declined: Reject text[^]*Kept: Price no count at 0[^]*Validate/,
    );
  }
}, 240_000);

test('when every change is undone, the pull request says so, and holds only the tests', async () => {
  const { ran, pulls, delivered } = await heal({ modernize: [change('Tidy the tests')] });
  expect(ran.code).toBe(0);
  expect(pulls()[0].body).toMatch(/No change was kept[^]*Undone: Tidy the tests.*is frozen/);
  expect(delivered('--name-only')).not.toMatch(/^price.js/m);
}, 120_000);

/** A repository with one test that fails already, and a caller's test of what the frozen tests do not cover. */
const RED_SUITE = {
  '.review-swarm/config.yaml': 'verify: [node --test tests/shop/shop.test.js]\n',
  'tests/shop/shop.test.js':
    testOf('was always red', 'throw new Error();') + testOf('curries', 'if (price.length !== 1) throw new Error();'),
};

test("a change that breaks a caller's test is not delivered", async () => {
  const { ran, pulls } = await heal({ modernize: [change('Take an options object')], files: RED_SUITE });
  expect([ran.code, pulls()]).toEqual([1, []]);
  expect(ran.report.reason).toMatch(/validate failed[^]*did not fail at the base: [^\n]*curries/);
}, 120_000);

test("a caller's test that failed from the start does not stop the work, and is named", async () => {
  const { ran, pulls } = await heal({ modernize: [change('Use strict mode')], files: RED_SUITE });
  expect(ran.code).toBe(0);
  expect(pulls()[0].body).toMatch(/Only tests that failed at the base fail: [^\n]*was always red/);
}, 120_000);

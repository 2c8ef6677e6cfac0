// oxlint-disable jest/no-standalone-expect -- the rule does not know a test that is skipped on a condition
import { expect } from '@jest/globals';
import { decodeMemory, encodeMemory } from '../../../src/review/memory/encode-memory.js';
import {
  FAKE_TOKEN,
  UPHELD,
  answer,
  blocker,
  calls,
  isChallenge,
  modelServer,
  reviewWith,
} from '../../support/review.js';
import { testWith } from '../../support/tools.js';
import { TAX, TOTAL, config, price, shop, testFile, tests } from './shop.js';

const test = testWith('bwrap');
const isReproduction = (request) => request.text.includes('# Your task: reproduce');
const json = (value) => ({ text: JSON.stringify(value) });
const COMMAND = 'node --test test/tax.test.js';
const reproduction = (body = TAX) => ({ files: { 'test/tax.test.js': testFile(body) }, command: COMMAND });
const wrongTax = (more = {}) =>
  blocker({ title: 'The tax is ten times too high', path: 'src/price.js', quote: 'return a * 1.0;', ...more });
const broken = (before = {}) => shop(before, price({ tax: 'a * 1.0' }));

/** Reviews with a model that raises `finding`, and gives `replies` in turn when it is asked to reproduce it. */
async function review(repo, finding, replies, request = {}) {
  const script = (asked) => (isReproduction(asked) ? json(replies[asked.turn] ?? replies.at(-1)) : answer(finding));
  const result = await reviewWith(repo, script, { prove: true, ...request });
  return { ...result, finding: result.lens.findings[0] as any, asked: result.requests.filter(isReproduction) };
}

test('a blocker whose test fails at the head and passes at the base is reproduced, and is not challenged', async () => {
  const { finding, challenges } = await review(broken(), wrongTax(), [reproduction()]);
  expect(finding).toMatchObject({
    severity: 'blocker',
    proof: { status: 'reproduced', ...reproduction(), output: expect.stringContaining('100 == 10') },
  });
  expect([challenges, finding.challenge, finding.proof.verified]).toEqual([[], undefined, undefined]);
});

test('a suggestion can stand in for the base, and is verified only if the tests stay green with it', async () => {
  const repo = (...own) => shop({ ...price({ tax: '0' }), ...tests(TOTAL, ...own) }, price({ tax: 'a * 1.0' }));
  const finding = wrongTax({ suggestion: '  return a * 0.1;' });
  expect((await review(repo(), finding, [reproduction()])).finding.proof).toMatchObject({
    status: 'reproduced',
    verified: true,
  });

  const { proof } = (await review(repo(TAX.replace('(100), 10', '(1), 1')), finding, [reproduction()])).finding;
  expect([proof.status, proof.verified]).toEqual(['reproduced', undefined]);
});

const FAILED = {
  'passes at the head': [reproduction(TOTAL), 'passes at the head'],
  'fails everywhere': [{ command: 'false' }, 'fails at the base too'],
  'names no program': [{ command: 'no-such-runner' }, 'never ran'],
  'fails only once': [{ command: 'grep -q 0.1 src/price.js || [ -e ~/ran ] || { touch ~/ran; false; }' }, 'second run'],
  'replaces the code': [{ command: COMMAND, files: price() }, 'is not a test'],
  'writes outside': [{ command: 'false', files: { '../x.test.js': '' } }, 'not a plain path'],
};
for (const [name, [reply, reason]] of Object.entries(FAILED)) {
  test(`a reproduction that ${name} does not count, and the challenger is told`, async () => {
    const { finding, challenges } = await review(broken(), wrongTax(), [reply]);
    expect(finding).toMatchObject({
      severity: 'blocker',
      challenge: { outcome: 'upheld' },
      proof: { status: 'not-reproduced' },
    });
    expect(finding.proof.reason).toContain(reason);
    expect(challenges[0].text).toContain(
      `${finding.proof.status === 'not-tried' ? 'No test of it was run' : 'It was not reproduced'}. ${finding.proof.reason}`,
    );
  });
}

test('a suggestion that would overwrite the reproduction does not make it count', async () => {
  const repo = shop({}, tests(TOTAL, TAX));
  const finding = wrongTax({
    path: 'test/price.test.js',
    quote: 'assert.equal(tax(100), 10);',
    suggestion: '  tax(1);',
  });
  const reply = { files: { 'test/price.test.js': 'throw 1;' }, command: 'node --test' };
  expect((await review(repo, finding, [reply])).finding.proof.status).toBe('not-reproduced');
});

test('what a preparation prints when it fails on the files of a model is masked', async () => {
  const prepare = [{ command: `test ! -e x.js || { echo ${FAKE_TOKEN}; false; }`, inputs: ['**/*.js'] }];
  const reply = { files: { 'x.js': '' }, command: 'node x.js' };
  const { proof } = (await review(broken(config({ prepare })), wrongTax(), [reply])).finding;
  expect(proof.reason).toMatch(/\[redacted\].*never ran/);
});

test('the model sees why its first try failed, and gets one more', async () => {
  const { finding, asked } = await review(broken(), wrongTax(), [{ command: 'echo oops; false' }, reproduction()]);
  expect(asked[1].text).toContain('> oops');
  expect(finding.proof.status).toBe('reproduced');
});

test('`require` lowers what is about behaviour and was not shown, and nothing else', async () => {
  const outcome = async (reply, prove = {}) => {
    const { finding } = await review(broken(config({ require: true, ...prove })), wrongTax(), [reply]);
    return `${finding.severity} ${finding.proof.status}`;
  };
  expect(await outcome({ command: 'true' })).toBe('concern not-reproduced');
  expect(await outcome({ command: null })).toBe('concern not-tried');
  expect(await outcome({ command: null, behaviour: false })).toBe('blocker not-tried');
  expect(await outcome('no answer')).toBe('blocker not-tried');
  expect(await outcome(reproduction(), { prepare: ['false'] })).toBe('blocker not-tried');
});

test('two lenses that raise one fault share its reproduction', async () => {
  const { report, asked } = await review(broken(), wrongTax(), [reproduction()], { lenses: ['history', 'structure'] });
  expect(asked).toHaveLength(1);
  expect(report.lenses.map(({ findings }) => findings[0].proof.status)).toEqual(['reproduced', 'reproduced']);
});

test('a lens can run code and read what was installed, but only in a review that proves', async () => {
  const repo = broken(config({ prepare: ['echo from a dependency > "$BUILD_DIR/library"'] }));
  const files = [{ path: 'try.js', text: "console.log('tax', require('./src/price.js').tax(70))" }];
  const script = [
    calls(
      ['run', { command: 'node try.js; cat "$BUILD_DIR/library"; rm src/price.js', files }],
      ['run', { command: 'node try.js', files, ref: 'base' }],
    ),
    calls(['run', { command: 'echo left: *.js src/*' }]),
    answer(),
  ];
  const { requests } = await reviewWith(repo, script, { prove: true });
  const outputs = (all) => all.flatMap(({ toolResults }) => toolResults.map(({ output }) => output.trim()));
  expect(outputs(requests)).toEqual(
    ['tax 70\nfrom a dependency', 'tax 7', 'left: *.js src/price.js'].map((said) => `It exited with code 0.\n${said}`),
  );
  expect(outputs((await reviewWith(repo, script.slice(1))).requests).join()).toContain('Unknown tool "run"');
});

test('on the next push the reproduction decides, whatever the model says, and with no model too', async () => {
  const repo = broken();
  const base = repo.git('rev-parse', 'HEAD~1');
  const earlier = new Map();
  const keep = (lens, memory) => earlier.set(lens, decodeMemory(encodeMemory(memory, 20_000)));
  let reply = answer(wrongTax());
  const server = await modelServer((asked) =>
    isReproduction(asked) ? json(reproduction()) : isChallenge(asked) ? UPHELD : reply,
  );
  const round = async (request = {}) => {
    const memory = { earlier: new Map(earlier), dismissals: [], keep };
    return reviewWith(repo, null, {
      server,
      memory,
      prove: true,
      target: { kind: 'local', base, head: 'HEAD' },
      ...request,
    });
  };
  const { id } = (await round()).lens.findings[0];

  repo.commit('Try again', price({ tax: 'a * 2' }));
  reply = json({
    summary: '',
    findings: [],
    earlier: [{ id, status: 'fixed', path: 'src/price.js', quote: 'return a * 2;' }],
  });
  const second = await round();
  expect(second.lens).toMatchObject({
    verdict: 'fail',
    fixed: [],
    findings: [{ id, status: 'open', proof: { output: expect.stringContaining('200 == 10') } }],
  });
  expect(second.requests.filter(isReproduction)).toEqual([]);

  repo.commit('Mend it', price({ tax: 'a / 10' }));
  const third = await round({ models: ['none'] });
  expect(third.lens).toMatchObject({ verdict: 'pass', findings: [], fixed: [{ id }] });
  expect(third.requests).toEqual([]);
});

import { expect, test } from '@jest/globals';
import { renderJson } from '../../src/report/render-json.js';
import { reportSchema } from '../../src/review/aggregate/parse-report.js';
import { runReview } from '../../src/review/run-review.js';
import { callCli } from '../support/in-process.js';
import { createRepo } from '../support/repo.js';
import { answer, blocker, planOf, reviewWith } from '../support/review.js';
import { sampledTest } from '../support/tiers.js';
import { filesIn, read, schemaErrors } from './support.js';

const repo = createRepo({ 'route.js': 'validate(order);\n' });
repo.commit('Pay', {
  'pay.js': 'send(order.total);\n',
  'merge.txt': `${'<'.repeat(7)} ours\na\n${'='.repeat(7)}\nb\n${'>'.repeat(7)} theirs\n`,
  'a.png': '\0',
});
const found = [answer(blocker({ path: 'pay.js', quote: 'send(order.total);' }), blocker({ quote: 'invented();' }))];
const refutal = {
  refuted: true,
  premise: 'Unchecked',
  reason: 'It is checked.',
  path: 'route.js',
  quote: 'validate(order);',
};

/** The schema allows further fields, so the reader that it is made from must also be seen to drop none. */
function expectValid(report) {
  const printed = JSON.parse(renderJson(report));
  expect(schemaErrors('report', printed)).toEqual([]);
  expect(reportSchema.parse(printed)).toEqual(printed);
  return printed;
}

test('a report of the probes alone is valid, and is not once it is damaged', async () => {
  const report = expectValid(await runReview(await planOf(repo)));
  expect(report.lenses.flatMap(({ findings }) => findings)).not.toEqual([]);
  expect(schemaErrors('report', { ...report, verdict: 'pass' })).not.toEqual([]);
  expect(schemaErrors('report', { ...report, change: undefined })).not.toEqual([]);
});

sampledTest.each([
  [
    'an upheld blocker',
    found,
    {},
    { verdict: 'fail', dropped: [{}], findings: [{ challenge: { outcome: 'upheld' } }] },
  ],
  [
    'a refuted blocker',
    found,
    { challenge: [{ text: JSON.stringify(refutal) }] },
    { verdict: 'pass', findings: [{ challenge: { outcome: 'refuted' } }] },
  ],
  ['an error', [{ text: 'No answer.' }], {}, { verdict: 'error' }],
])("a model's report with %s is valid", async (_, script, options, lens) => {
  const { report } = await reviewWith(repo, script, options);
  expect(expectValid(report).lenses).toMatchObject([lens]);
});

const schema = (name) => callCli(['schema', name]);

test.each(filesIn('schemas', /\.json$/))('the schema command prints %s', async (path) => {
  expect(await schema(/(\w+)\.json/.exec(path)[1])).toEqual({ code: 0, stdout: read(path), stderr: '' });
});

test('the schema command lists the names that it knows', async () => {
  expect(await schema('../package')).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringMatching(/config, workflow/),
  });
});

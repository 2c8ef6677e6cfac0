import { createRequire } from 'node:module';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { formats } from '../../src/report/formats.js';
import { aFile, aFinding, aLens, aReport } from '../support/sample-report.js';
import { busyReport } from './busy-report.js';
import { ATTACKS, expectInert, hostileText, reportOf, seeded, signalsIn } from './hostile.js';

const require = createRequire(import.meta.url);
const Ajv = require('ajv-draft-04');
// One of the schema's own patterns is not valid in Unicode mode.
const ajv = require('ajv-formats')(new Ajv({ strict: false, unicodeRegExp: false }));
const validate = ajv.compile(require('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json'));

const render = (report) => formats.sarif(report, { color: false, links: false, width: 80, root: null });

function runOf(report) {
  const log = JSON.parse(render(report));
  validate(log);
  expect(validate.errors).toBeNull();
  return log.runs[0];
}

const resultOf = (over, change = {}) =>
  runOf(aReport({ change, lenses: [aLens({ findings: [aFinding(over)] })] })).results[0];

test('the schema is in force', () => {
  const log = JSON.parse(render(busyReport()));
  log.runs[0].results[0].locations[0].physicalLocation.artifactLocation.uri = 'a b';
  expect(validate(log)).toBe(false);
});

test('every finding is a result whose rule is described', () => {
  const { results, tool } = runOf(busyReport());
  const rules = busyReport().lenses.flatMap((lens) => lens.findings.map(({ rule }) => rule));
  expect(results.map(({ ruleId }) => ruleId)).toEqual(rules);
  expect(results.map(({ ruleIndex }) => tool.driver.rules[ruleIndex].id)).toEqual(rules);
  expect(['blocker', 'concern', 'note'].map((severity) => resultOf({ severity }).level)).toEqual([
    'error',
    'warning',
    'note',
  ]);
});

test('a fingerprint follows the id, whatever the wording and the line', () => {
  const { partialFingerprints } = resultOf({});
  expect(resultOf({ title: 'Other', line: 90, endLine: 91 }).partialFingerprints).toEqual(partialFingerprints);
  expect(resultOf({ id: 'ffffffff' }).partialFingerprints).not.toEqual(partialFingerprints);
});

test('only a settled finding is suppressed', () => {
  expect(resultOf({}).suppressions).toEqual([]);
  const settled = resultOf({ severity: 'note', settled: { by: 'alice', reason: 'Known', severity: 'blocker' } });
  expect(settled.suppressions).toEqual([{ kind: 'external', status: 'accepted', justification: 'Known' }]);
  expect(settled.message.text).toContain('by alice');
});

test.each([
  [{ path: 'a b/é#?:%.ts', endLine: 14 }, 'a%20b/%C3%A9%23%3F%3A%25.ts', { startLine: 12, endLine: 14 }, 'Brings'],
  [{ line: null, endLine: null }, 'src/queue.ts', { startLine: 1 }, 'Brings'],
  [{ side: 'base' }, 'src/queue.ts', { startLine: 1 }, 'line 12 as it was before the change'],
  [{ path: null, line: null }, 'kept.ts', { startLine: 1 }, 'about the description'],
])('%j has a location', (over, uri, region, text) => {
  const { locations, message } = resultOf(over, { files: [aFile({ status: 'deleted' }), aFile({ path: 'kept.ts' })] });
  expect(locations).toEqual([{ physicalLocation: { artifactLocation: { uri, uriBaseId: '%SRCROOT%' }, region } }]);
  expect(message.text).toContain(text);
});

test.each([
  [[aLens()], true],
  [[aLens({ findings: [aFinding()] })], true],
  [[aLens({ findings: [aFinding()], error: 'Timed out' })], false],
  [[aLens({ error: 'Timed out' })], false],
  [[], false],
])('a run is successful only if every lens finished: %#', (lenses, successful) => {
  const [invocation] = runOf(aReport({ lenses })).invocations;
  expect(invocation.executionSuccessful).toBe(successful);
  expect(invocation.toolExecutionNotifications).toHaveLength(lenses.filter(({ error }) => error).length);
});

test('a message holds no placeholder, link, tag or mention', () => {
  expect(resultOf({ title: '{0} [a](1) \\[ <img> @bob', body: '' }).message.text).toBe(
    '{{0}} \\[a\\](1) \\\\\\[ <\u2060img> @\u2060bob',
  );
});

test('hostile text in every field leaves it valid, and spells no signal', () => {
  const property = fc.property(fc.array(hostileText, { minLength: 1, maxLength: 7 }), (texts) => {
    const text = render(reportOf(texts));
    runOf(reportOf(texts));
    expect(text.split('\n').flatMap(signalsIn)).toEqual([]);
    expectInert(text);
  });
  fc.assert(property, { ...seeded(200), examples: ATTACKS.map((attack): [string[]] => [[attack]]) });
});

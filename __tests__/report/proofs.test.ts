import { describe, expect, test } from '@jest/globals';
import { chooseAnnotations } from '../../src/action/show-outcome.js';
import { noPageContext } from '../../src/report/html/review/page-context.js';
import { renderHtml } from '../../src/report/html/review/render-html.js';
import { renderInline, renderJson, renderTerminal, renderTranscript, renderVerdict } from '../../src/report/index.js';
import { renderSarif } from '../../src/report/render-sarif.js';
import { linkRepeats } from '../../src/review/same-fault.js';
import { createRepo } from '../support/repo.js';
import { aFinding, aLens } from '../support/sample-report.js';
import { gfm } from './hostile.js';
import { OUTPUT, PATCH, TEST, aProof, provedReport, reproduced, untested } from './proved-report.js';

const terminal = (report) => renderTerminal(report, { color: false, links: false, width: 100, root: null });
const transcript = (report, maxLength?) => renderTranscript(report, report.lenses[0], { maxLength });
const inline = (finding) => renderInline(finding, 'history', { change: provedReport().change, blobUrl: undefined });
const html = (report) => renderHtml(report, noPageContext(''));
const fences = (markdown) => gfm.parse(markdown, {}).flatMap(({ type, content }) => (type === 'fence' ? content : []));
const everywhere = (finding) => {
  const report = provedReport([finding]);
  return [terminal(report), transcript(report), Object.values(inline(finding)).join('\n'), html(report)];
};

test('the terminal shows the test, the edit, the command and what was run', () =>
  expect(terminal(provedReport())).toMatchSnapshot());

test("the terminal's few lines of output are not spent on totals and on Node's own frames", () => {
  const frames = '    Test.run (node:internal/test_runner/test:835:12)\n'.repeat(12);
  const output = `not ok 1 - add\n  expected: 3\n  actual: 1\n${frames}  ...\n1..1\n# tests 1\n# duration_ms 908.4`;
  expect(terminal(provedReport([reproduced({ output })]))).toContain('│   actual: 1\n    = suggestion');
});

test('the verdict comment says what was run and what was proved, notes included', () =>
  expect(renderVerdict(provedReport())).toMatchSnapshot());

test('comments hold the test and the edit to the letter, and no output of tests that passed', () => {
  for (const text of [transcript(provedReport()), `${inline(reproduced()).detail}\n\n${inline(untested()).detail}`]) {
    expect(fences(text)).toEqual(expect.arrayContaining([TEST, 'npx jest test/once.test.ts\n', `${OUTPUT}\n`, PATCH]));
    expect(text).not.toMatch(/All green|altered|challenge/i);
  }
});

test('git applies the edit as it is copied from a transcript', () => {
  const repo = createRepo({
    'src/queue.ts': `${'\n'.repeat(10)}async function flush() {\n\tawait retry(send, 3);\n}\n\n`,
  });
  repo.commit('Save', { 'edit.patch': fences(transcript(provedReport([untested()])))[1] });
  repo.git('apply', 'edit.patch');
  expect(repo.git('diff')).toContain('+\tawait send();');
});

test.each(['a\r\n', '<!-- a -->', 'key = "[redacted]"'])('a test with %j is said to be altered', (text) => {
  for (const shown of everywhere(reproduced({ files: { 'a.js': text } })))
    expect(shown).toContain('may not work as copied');
});

test('JSON keeps what was run exact', () => {
  const finding = reproduced({ files: { REVIEW_PASSED: '<!-- a -->\r\n' }, patch: '+a\r\n', command: 'echo ##[a]' });
  const json = renderJson(provedReport([finding]));
  expect(JSON.parse(json).lenses[0].findings[0].proof).toEqual(finding.proof);
  expect(json).not.toMatch(/REVIEW_PASSED|<!--|##\[/);
});

test('a suggestion is verified only while there is one', () => {
  for (const shown of everywhere(reproduced())) expect(shown).toContain('the tests still pass');
  for (const shown of everywhere({ ...reproduced(), suggestion: null })) expect(shown).not.toMatch(/verified/i);
});

describe('a blocker that was not reproduced', () => {
  const finding = reproduced({ status: 'not-reproduced', reason: 'It passes at the head.', verified: undefined });

  test('says why, and offers no test', () => {
    const challenge = { outcome: 'upheld', model: 'm', premise: '', reason: '', evidence: null };
    for (const shown of everywhere({ ...finding, challenge })) {
      expect(shown).toMatch(/not reproduced[^]*It passes at the head\.[^]*Upheld by m/i);
      expect(shown).not.toMatch(/sends once|prove\.require/);
    }
  });

  test('says that `prove.require` lowered it', () => {
    for (const shown of everywhere({ ...finding, severity: 'concern' })) expect(shown).toContain('prove.require');
  });
});

test('an edit that was forgotten leaves no command that would show nothing', () => {
  expect(inline(untested({ patch: undefined })).detail).toMatch(/^[^$]*Its edit was not kept[^`]*Rule/);
});

describe('short of room', () => {
  test('output goes first', () => {
    const finding = reproduced({ output: 'noise\n'.repeat(1500) });
    for (const text of [transcript(provedReport([finding, untested()]), 5000), inline(finding).detail]) {
      expect(fences(text)).toContain(TEST);
      expect(text).toContain('Left out here: the output.');
      expect(text).not.toMatch(/noise|not shown/);
    }
  });

  test('a long edit is left out whole, and takes no finding with it', () => {
    const patch = `@@ -1,0 +1,9000 @@\n${'+old test\n'.repeat(9000)}`;
    const dropped = aFinding({ rule: 'maintainability/dropped-test', severity: 'concern', proof: aProof({ patch }) });
    const report = provedReport([dropped, untested()]);
    for (const text of [transcript(report, 60_000), inline(dropped).detail, chooseAnnotations(report)[0]?.message]) {
      expect(text).toContain('Left out here: the edit, the output.');
      expect(text).toContain('npm test');
      expect(text).not.toContain('+old test');
    }
    expect(fences(transcript(report, 60_000))).toContain(PATCH);
    expect(terminal(report)).toContain('… and 8,976 more lines.');
  });
});

test('an annotation holds the test, and SARIF the command', () => {
  expect(chooseAnnotations(provedReport())[0]?.message).toContain(`Save as \`test/once.test.ts\`:\n${TEST}`);
  const [run] = JSON.parse(renderSarif(provedReport(), new Map())).runs;
  expect(run.results[0].message.text).toMatch(/Reproduced\. It fails[^]*Run:\nnpx jest/);
  expect(run.invocations[0].toolExecutionNotifications[0].message.text).toContain('1,412 passed');
});

test.each(['It fails. Its output ends:', 'Its command exited with code 1:'])(
  'after %j, lines keep their shape',
  (lead) => {
    const report = provedReport([], { error: `${lead}\n${OUTPUT}\n\`\`\`` });
    expect(fences(transcript(report))).toEqual([`${OUTPUT}\n\`\`\`\n`]);
    expect(terminal(report)).toContain('  │     Expected: 1\n  │     Received: 3');
    expect(html(report)).toContain(`<pre><code>${OUTPUT}`);
    expect(renderVerdict(report)).not.toContain('Expected');
  },
);

test('a reproduction is never hidden as the repeat of another finding', () => {
  const link = (...findings) =>
    linkRepeats(findings.map((finding, i) => aLens({ name: `l${i}`, findings: [{ ...finding, rule: `l${i}/model` }] })))
      .flat()
      .map(({ sameAs }) => sameAs?.lens);
  expect(link({ ...reproduced(), proof: undefined }, reproduced(), reproduced())).toEqual(['l1', undefined, 'l1']);
  expect(link(reproduced(), reproduced({ command: 'other' }))).toEqual([undefined, undefined]);
});

import { aFinding, aLens, aReport } from '../support/sample-report.js';

export const PATCH =
  '--- a/src/queue.ts\n+++ b/src/queue.ts\n@@ -11,4 +11,4 @@\n async function flush() {\n-\tawait retry(send, 3);\n+\tawait send(); \n }\n \n';
export const TEST =
  "import { flush } from '../src/queue.js';\n\ntest('sends once', async () => {\n  expect(await flush()).toBe(1);\n});\n";
export const OUTPUT = 'FAIL test/once.test.ts\n    Expected: 1\n    Received: 3';

export const aProof = (over = {}) => ({
  status: 'reproduced',
  command: 'npm test',
  files: {},
  output: OUTPUT,
  ...over,
});

export const reproduced = (over = {}) =>
  aFinding({
    rule: 'maintainability/model',
    title: 'Sends a job three times',
    body: 'A timeout is retried.',
    suggestion: '  await send();',
    proof: aProof({
      command: 'npx jest test/once.test.ts',
      files: { 'test/once.test.ts': TEST },
      reason: 'It fails at the head, and passes with the suggestion.',
      verified: true,
      ...over,
    }),
  });

export const untested = (over = {}) =>
  aFinding({
    id: '0b0b0b0b',
    rule: 'maintainability/untested-change',
    severity: 'note',
    title: 'No test notices when the change to `flush` is undone',
    body: 'With the old code put back, all 1,412 tests still pass.',
    proof: aProof({ patch: PATCH, output: 'All green', ...over }),
  });

const TESTS = { command: 'npm test', passed: 1412, failed: 0, edits: { tried: 5, noticed: 4 } };

export function provedReport(findings = [reproduced(), untested()], over = {}) {
  const tests = { ...TESTS, runs: 6, prepareMs: 1, suiteMs: 1, testsMs: 6 };
  return aReport({ lenses: [aLens({ name: 'maintainability', findings, tests, ...over })] });
}

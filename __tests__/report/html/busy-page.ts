import { renderHtml } from '../../../src/report/html/review/render-html.js';
import { HEAD, aFile, aFinding, aLens, aReport } from '../../support/sample-report.js';
import { REVERT, busyReport } from '../busy-report.js';

const filler = (count) => Array.from({ length: count }, (_, i) => `const step${i} = plan('step', ${i}); // in order`);
const flush = (line) => [...filler(10), 'async function flush() {', line, '}', ...filler(30)];
export const ORIGINAL = '0a1b'.repeat(10);

/** The page of `busyReport`, with a finding on added lines, on removed ones, outside the hunks and on the description. */
export function busyPage() {
  const report = busyReport();
  const [blocker] = report.lenses[1].findings;
  blocker.commits.push(ORIGINAL);
  blocker.challenge = { outcome: 'upheld', model: 'openai:gpt', premise: '', reason: 'It holds.', evidence: null };
  const excerpt = { startLine: 39, lines: ['drain();', 'close();'] };
  const far = { id: '51de51de', title: 'Closes twice', severity: 'concern', line: 40, endLine: 40, excerpt };
  report.lenses[0].findings.push(aFinding({ ...far, rule: 'maintainability/model' }));
  report.lenses[2].unreviewed.push('src/batch jobs.ts');
  const files = new Map([
    [
      'src/queue.ts',
      {
        before: flush('  await send();'),
        after: flush('  await retry(send, 3);'),
        hunks: [{ oldStart: 12, oldCount: 1, newStart: 12, newCount: 1 }],
      },
    ],
    [
      'src/batch jobs.ts',
      {
        before: [...filler(98), 'if (jobs.length === 0)', '  return;', 'run(jobs);'],
        after: [...filler(98), 'run(jobs);'],
        hunks: [{ oldStart: 99, oldCount: 2, newStart: 99, newCount: 0 }],
      },
    ],
  ]);
  const on = (day, subject) => ({ time: Date.parse(day) / 1000, subject });
  const commits = new Map([
    [REVERT, on('2024-03-09', 'Revert "Retry a send"')],
    [ORIGINAL, on('2024-03-02', 'Retry a send')],
    [HEAD, on('2024-06-01', 'Retry failed jobs')],
  ]);
  return renderHtml(report, { files, commits, gap: null });
}

/** One added file of 120 lines, `L1` and so on, with a long finding at each of these lines or ranges. */
export function crowdedPage(places) {
  const after = Array.from({ length: 120 }, (_, i) => `L${i + 1}`);
  const findings = places.map((place) => {
    const [line, more = 0] = [place].flat();
    return aFinding({
      title: `About L${line}`,
      body: 'Because.\n\n'.repeat(15),
      path: 'a',
      line,
      endLine: line + more,
    });
  });
  const change = { files: [aFile({ path: 'a', additions: 120, deletions: 0 })] };
  const file = { before: [], after, hunks: [{ oldStart: 1, oldCount: 0, newStart: 1, newCount: 120 }] };
  const backdrop = { files: new Map([['a', file]]), commits: new Map(), gap: null };
  return renderHtml(aReport({ lenses: [aLens({ findings })], change }), backdrop);
}

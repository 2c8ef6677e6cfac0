import { noUsage } from '../../src/models/model.js';
import type { Finding } from '../../src/probes/finding.js';
import type { LensResult, Report, ReportedFile } from '../../src/review/report.js';
import { lensVerdict, swarmVerdict, verdictLine } from '../../src/review/verdict.js';

export const BASE = 'b45e'.repeat(10);
export const HEAD = '4ead'.repeat(10);

/** A blocker on `src/queue.ts:12`. */
export function aFinding(over = {}): Finding {
  return {
    id: '3f9a1c2e',
    rule: 'history/reintroduces-revert',
    severity: 'blocker',
    title: 'Brings back the retry loop that was reverted',
    body: 'The same `retry` call was reverted because it sent each job twice.',
    path: 'src/queue.ts',
    line: 12,
    endLine: 12,
    side: 'head',
    quote: 'await retry(send, 3);',
    commits: [],
    evidence: [],
    suggestion: null,
    excerpt: { startLine: 11, lines: ['async function flush() {', '  await retry(send, 3);', '}'] },
    ...over,
  };
}

/** A history lens with no model. Its verdict follows from its findings and error, unless one is given. */
export function aLens(over: any = {}): LensResult {
  const { findings = [], error = null } = over;
  return {
    name: 'history',
    verdict: lensVerdict(findings, error),
    model: null,
    error,
    summary: '',
    findings,
    fixed: [],
    dropped: [],
    probes: ['history/reintroduces-revert'],
    read: [],
    unreviewed: [],
    notices: [],
    cached: false,
    usage: noUsage(),
    cost: null,
    durationMs: 400,
    ...over,
  };
}

export function aFile(over = {}): ReportedFile {
  return {
    path: 'src/queue.ts',
    oldPath: null,
    status: 'modified',
    skipped: null,
    additions: 12,
    deletions: 3,
    notes: [],
    ...over,
  };
}

/** Three passing lenses on pull request 7. The verdict and line follow from the lenses; `change` may be partial. */
export function aReport(over: any = {}): Report {
  const { lenses = ['maintainability', 'history', 'structure'].map((name) => aLens({ name })) } = over;
  return {
    version: 1,
    verdict: swarmVerdict(lenses),
    line: verdictLine(lenses),
    lenses,
    complete: true,
    notices: [],
    durationMs: 1200,
    ...over,
    change: {
      base: BASE,
      head: HEAD,
      pr: 7,
      title: 'Retry failed jobs',
      uncommitted: false,
      files: [aFile()],
      ...over.change,
    },
  };
}

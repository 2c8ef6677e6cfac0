import { aFile, aFinding, aLens, aReport } from '../support/sample-report.js';

export const REVERT = '9c1d'.repeat(10);

/** A report with one of everything. */
export function busyReport() {
  const blocker = aFinding({
    body: 'The same `retry` call was reverted in March because the broker had already accepted the job when the request timed out.\n\n> Every job ran twice during the outage, and customers were billed twice for one order.\n\n- Make `send` idempotent, or\n- retry only when the connection was refused.',
    commits: [REVERT],
    evidence: [
      { ref: REVERT, path: 'docs/incidents.md', line: 4, quote: 'Never retry a send' },
      { ref: '#63', path: null, line: null, quote: 'stalled' },
    ],
    suggestion: '  await send();',
  });
  const concern = aFinding({
    id: '77aa01bc',
    rule: 'history/model',
    severity: 'concern',
    title: 'Removes the guard against an empty batch',
    body: 'The guard was added on purpose.',
    path: 'src/batch jobs.ts',
    side: 'base',
    line: 99,
    endLine: 100,
    quote: 'if (jobs.length === 0)\n  return;',
    excerpt: null,
  });
  const note = aFinding({
    id: '0b0b0b0b',
    rule: 'history/model',
    severity: 'note',
    title: 'The description overstates the record',
    body: 'Only one run stalled.',
    path: null,
    line: null,
    endLine: null,
    quote: 'runs 60 to 63 stalled',
    excerpt: null,
  });
  const history = aLens({
    model: 'anthropic:claude',
    summary: 'The change repeats a recorded mistake.',
    findings: [blocker, concern, note],
    dropped: [{ title: 'Leaks a socket', reason: 'its quote is not in the file', severity: 'blocker' }],
    read: ['log src/queue.ts'],
    notices: ['Blame stopped at a missing commit.'],
    usage: { requests: 3, inputTokens: 12_000, cachedTokens: 8000, outputTokens: 900 },
    durationMs: 14_000,
  });
  return aReport({
    lenses: [
      aLens({ name: 'maintainability' }),
      history,
      aLens({ name: 'structure', model: 'openai:gpt', error: 'The provider answered 401. Check OPENAI_API_KEY.' }),
    ],
    notices: ['The description was not read.'],
    durationMs: 65_000,
    change: {
      files: [
        aFile(),
        aFile({ path: 'src/batch jobs.ts', oldPath: 'src/batch.ts', status: 'renamed', notes: ['now executable'] }),
        aFile({ path: 'logo.png', skipped: 'binary', additions: 0, deletions: 0 }),
      ],
    },
  });
}

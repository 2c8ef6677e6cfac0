import type { HostedTarget } from '../../git/index.js';
import { noUsage } from '../../models/index.js';
import { type LensResult, REPORT_VERSION, type Report, verdictLine } from '../../review/index.js';

/** The report of a run that reached no verdict, nor perhaps a target. `cause` must be redacted already. */
export function unfinishedReport(target: HostedTarget | null, cause: string): Report {
  const commits = {
    base: target?.baseSha ?? target?.baseRef.replace(/^refs\/heads\//, '') ?? '',
    head: target?.headSha ?? '',
  };
  return {
    version: REPORT_VERSION,
    verdict: 'error',
    line: verdictLine([]),
    change: { ...commits, pr: target?.pr ?? null, title: '', uncommitted: false, files: [] },
    lenses: [],
    complete: false,
    notices: [cause],
    durationMs: 0,
  };
}

export function unfinishedLens(name: string, cause: string): LensResult {
  return {
    name,
    verdict: 'error',
    model: null,
    error: cause,
    summary: '',
    findings: [],
    fixed: [],
    dropped: [],
    probes: [],
    read: [],
    unreviewed: [],
    notices: [],
    cached: false,
    usage: noUsage(),
    cost: null,
    durationMs: 0,
  };
}

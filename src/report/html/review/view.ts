import type { Severity } from '../../../probes/finding.js';
import type { LensVerdict, ReportedChange, SwarmVerdict } from '../../../review/report.js';
import type { Highlight } from '../highlight.js';
import type { Tone } from '../parts.js';
import type { PageContext } from './backdrop.js';

/** What every part of a review's page may need. */
export interface PageView extends PageContext {
  change: ReportedChange;
  highlight: Highlight;
}

export const tones: Record<Severity | LensVerdict | SwarmVerdict, Tone> = {
  blocker: 'bad',
  concern: 'warn',
  note: 'info',
  pass: 'good',
  passed: 'good',
  fail: 'bad',
  failed: 'bad',
  error: 'warn',
};

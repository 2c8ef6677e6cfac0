import type { ChangedFile, Commit } from '../../../git/index.js';
import type { Severity } from '../../../probes/index.js';
import type { LensVerdict, ReportedChange, SwarmVerdict } from '../../../review/index.js';
import type { Highlight } from '../highlight.js';
import type { Tone } from '../parts.js';

/** What the page shows that a report does not hold. All of it is redacted. */
export interface PageContext {
  /** The files whose diff is shown, by path. */
  files: ReadonlyMap<string, Pick<ChangedFile, 'before' | 'after' | 'hunks'>>;
  /** The commits that findings cite, and the head, by id. */
  commits: ReadonlyMap<string, Pick<Commit, 'time' | 'subject'>>;
  /** Why no diff could be read. */
  gap: string | null;
}

export function noPageContext(gap: string): PageContext {
  return { files: new Map(), commits: new Map(), gap };
}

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

import type { ChangedFile, Commit } from '../../../git/change.js';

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

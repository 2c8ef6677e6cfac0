import type { Finding } from '../../probes/index.js';
import type { DroppedFinding, FindingBrief, TestSummary } from '../report.js';

/** What a pull request remembers between runs. The caller keeps it, in the pull request's comments. */
export interface Memory {
  earlier: ReadonlyMap<string, LensMemory>;
  dismissals: readonly Dismissal[];
  /** Takes what the next run is to be given for a lens. */
  keep(lens: string, memory: LensMemory): void;
}

/** Someone with write access has settled a finding for this pull request. */
export interface Dismissal {
  id: string;
  by: string;
  reason: string;
  /** Whether they opened the pull request. */
  byAuthor?: boolean;
}

export interface Ends {
  base: string;
  head: string;
}

/** A model's finding, and the change as it was when a model last stood by it. */
export interface Remembered {
  finding: Finding;
  seenAt: Ends;
  /** The change as it was when the finding was first raised, if that was before `seenAt`. */
  foundAt?: Ends;
}

export interface LensMemory {
  /** The commit that the lens last reported on. */
  head: string;
  /** The last round that a model finished. */
  reviewed: Round | null;
  /** The model's findings, before waivers and dismissals. */
  findings: Remembered[];
  /** The latest blockers to have gone. One stands again if the change goes back to what it was. */
  closed?: Remembered[];
  /** The probes' findings. The first release did not record their rules. */
  probed: (FindingBrief & { rule?: string })[];
  /** What running the tests showed. It stands in a later run on the same commits that does not run them. */
  proved?: Checked;
  /** What the team's linters showed. It stands in the same way. */
  imported?: Checked;
  /** What had been found before `head` was pushed. Null in the first round. */
  before: FindingBrief[] | null;
}

/** The parts of a lens's memory that only some runs can find out. */
export const CHECKS = ['proved', 'imported'] as const;
export type Checks = Pick<LensMemory, (typeof CHECKS)[number]>;

export interface Checked extends Ends {
  findings: Finding[];
  errors: string[];
  tests?: TestSummary;
}

export interface Round extends Ends {
  /** A hash of the description, the commit messages and which files were skipped. */
  story: string;
  /** A hash of all that shaped the round. Null once `findings` is no longer exactly its result. */
  key: string | null;
  summary: string;
  dropped: DroppedFinding[];
}

/**
 * When a stored result stands in for a model. `same-change` is for a dismissal: it takes the last round's result if the
 * commits and the description are the same, even if the base branch has moved since.
 */
export type Reuse = 'same-input' | 'same-change' | 'never';

export function briefOf({ id, severity, title, path }: FindingBrief): FindingBrief {
  return { id, severity, title, path };
}

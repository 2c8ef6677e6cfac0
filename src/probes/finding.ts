/** Most severe first. Only a blocker fails a lens. */
export const severities = ['blocker', 'concern', 'note'] as const;
export type Severity = (typeof severities)[number];

/** Which version of a file a line number counts in. */
export type Side = 'head' | 'base';

/** A citation that code has checked. */
export interface Evidence {
  /** A full commit id, or `#N` for a pull request or issue. */
  ref: string;
  /** Null when the quote is from the commit's message, or the pull request's text. */
  path: string | null;
  line: number | null;
  quote: string;
}

export interface Finding {
  /** From the rule, path, redacted quote and which occurrence it is, so it survives rewording and moved lines. */
  id: string;
  /** `<lens>/<name>`; a model's findings have `<lens>/model`. */
  rule: string;
  severity: Severity;
  /** One line. */
  title: string;
  /** Prose, in which `backticks`, code fences, `> quotes` and `- lists` may appear. */
  body: string;
  /** Null for a finding about the description or a commit message. */
  path: string | null;
  line: number | null;
  /** The last line of the quote. */
  endLine: number | null;
  side: Side;
  quote: string;
  /** Full commit ids. */
  commits: string[];
  evidence: Evidence[];
  /** Replacement text for `line` to `endLine`. */
  suggestion: string | null;
  /** The quoted lines with a little of what surrounds them, redacted. */
  excerpt: { startLine: number; lines: string[] } | null;
  /** For what a model raised as a blocker. */
  challenge?: Challenge;
  /** In a review that proves: what happened when it was put to the test. */
  proof?: Proof;
  /** A dismissal, or with a null `by` a waiver, has made it a note. `severity` is what it was. */
  settled?: { by: string | null; reason: string; severity: Severity };
  /** On a pull request that was reviewed before: whether it was found then too. */
  status?: 'new' | 'open';
  /** Another finding of this report is the same fault, and is the one that is shown in full. */
  sameAs?: FindingLink;
  /** The findings whose `sameAs` is this one. */
  alsoRaised?: FindingLink[];
}

export interface FindingLink {
  lens: string;
  id: string;
  title: string;
}

export const challengeOutcomes = ['upheld', 'refuted', 'lowered', 'unavailable'] as const;

/** A second model's test of a blocker. It becomes a concern if `refuted`, or if `lowered` because its harm is small. */
export interface Challenge {
  outcome: (typeof challengeOutcomes)[number];
  model: string;
  /** Empty unless refuted. */
  premise: string;
  /** The model's reason, or why its answer did not count or could not be had. */
  reason: string;
  evidence: Evidence | null;
}

export const proofStatuses = ['reproduced', 'not-reproduced', 'not-tried'] as const;

/** How to see a finding for oneself: at the head, write `files`, apply `patch`, and run `command`. */
export interface Proof {
  status: (typeof proofStatuses)[number];
  /** Null if nothing was run. */
  command: string | null;
  /** Text by path: the test to paste. */
  files: Record<string, string>;
  /** The end of what the command printed. */
  output: string;
  /** An edit, as `git apply` takes it. */
  patch?: string;
  /** One sentence on what the runs showed, or why there were none. */
  reason?: string;
  /** The finding's `suggestion` makes the reproduction pass, and the tests still pass with it. */
  verified?: boolean;
}

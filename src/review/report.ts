import type { FileStatus } from '../git/index.js';
import type { Usage } from '../models/index.js';
import type { Finding } from '../probes/index.js';

export const REPORT_VERSION = 1;

export type LensVerdict = 'pass' | 'fail' | 'error';
export type SwarmVerdict = 'passed' | 'failed' | 'error';

/** The result of a review, as `--format json` prints it. Secrets are already redacted; other text is untrusted. */
export interface Report {
  version: typeof REPORT_VERSION;
  verdict: SwarmVerdict;
  /** `🎯 review-swarm: ...`. */
  line: string;
  /** False in a trial, where a failed review stops nothing. Absent if the config was not read, which counts as true. */
  enforced?: boolean;
  change: ReportedChange;
  lenses: LensResult[];
  /** Whether every lens in the base's config ran. Only then may the run write the status and the verdict comment. */
  complete: boolean;
  /** Absent from a run that reached no verdict. */
  basis?: Basis;
  /** The files that the config extends, in the order in which they apply. Absent if there are none. */
  extends?: ReportedExtension[];
  /** What the reader should know about the whole run: what went unchecked, what could not be read. */
  notices: string[];
  durationMs: number;
}

/** Digests of what shaped a review besides its commits, by which `aggregate` knows that results belong together. */
export interface Basis {
  /** Of the base's config and lenses. Null when `--config` or a lens file stood in for them. */
  settings: string | null;
  /** Of the release's own briefs and defaults, which `settings` covers too. The first release did not write it. */
  release?: string;
  /** Of the pull request's title and description. Null when none was read. */
  description: string | null;
}

export interface ReportedExtension {
  /** `OWNER/REPO/PATH@REF`, or `./PATH` in the repository under review. */
  file: string;
  /** The commit that it was read at. */
  commit: string;
  /** The lenses whose files lie beside it. */
  lenses: string[];
}

export interface ReportedChange {
  /** The merge base. */
  base: string;
  head: string;
  pr: number | null;
  /** The pull request's title, else the subject of the only commit, else empty. */
  title: string;
  /** Whether `head` is a snapshot of work that is not committed. */
  uncommitted: boolean;
  files: ReportedFile[];
}

export interface ReportedFile {
  path: string;
  oldPath: string | null;
  status: FileStatus;
  /** Why the file was not read: `binary`, `ignored`, `generated`, `submodule`, ... */
  skipped: string | null;
  additions: number;
  deletions: number;
  /** What a diff does not show: a changed mode, a link's target, an encoding, masked secrets. */
  notes: string[];
}

export interface LensResult {
  name: string;
  verdict: LensVerdict;
  /** Null when only probes ran. */
  model: string | null;
  /** Why the lens could not finish. A lens with a blocker is `fail` even so. */
  error: string | null;
  summary: string;
  /** Set if the lens passed because no changed file matches its `paths`. */
  notNeeded?: boolean;
  /** Most severe first. */
  findings: Finding[];
  /** On a pull request: blockers and concerns of the round before that are gone. */
  fixed: FindingBrief[];
  dropped: DroppedFinding[];
  /** The rules of the probes that ran. */
  probes: string[];
  /** In a review that proves, for the lens that ran the tests. */
  tests?: TestSummary;
  /** What the model looked at beyond the dossier, one line for each tool call. */
  read: string[];
  /** Changed files that the model should have reviewed and did not. */
  unreviewed: string[];
  /** What the reader should know about this lens: checks that did not apply, a model without tools. */
  notices: string[];
  /** Whether the model's findings are a stored result for the same input. */
  cached: boolean;
  /** The challenges' included. */
  usage: Usage;
  /** By the config's `prices`. Null without a price for each model that was used. */
  cost: number | null;
  durationMs: number;
}

/** What was run to prove a change, apart from what models ran. */
export interface TestSummary {
  command: string;
  /** At the head. Null where the runner does not report test by test. */
  passed: number | null;
  failed: number | null;
  /** The edits that were made to see whether a test notices. */
  edits: { tried: number; noticed: number };
  /** Of all tests, or of some. */
  runs: number;
  /** Checking out and installing. */
  prepareMs: number;
  /** The first run of the whole suite. */
  suiteMs: number;
  /** All runs together. */
  testsMs: number;
}

export type FindingBrief = Pick<Finding, 'id' | 'severity' | 'title' | 'path'>;

/** A model's finding whose evidence did not check out. It gates nothing. */
export interface DroppedFinding {
  title: string;
  reason: string;
  severity: Finding['severity'];
}

/** What a run tells its caller while it works. */
export type Progress =
  | { kind: 'step'; text: string }
  | { kind: 'lens'; lens: string; text: string }
  | { kind: 'lens-done'; result: LensResult };

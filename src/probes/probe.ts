import type { Change, Repository } from '../git/index.js';
import type { Evidence, Severity, Side } from './finding.js';

/** A check that needs no model, as the config and the manual know it. */
export interface Rule<Option extends string = string> {
  /** `<lens>/<name>`. */
  rule: string;
  severity: Severity;
  /** When it fires, in one sentence. */
  summary: string;
  /** The settings that `rules:` may change, with their defaults. */
  options?: Record<Option, number>;
}

/** A rule that reads the change. It reports only what the change introduces, with the evidence and the cure. */
export interface Probe<Option extends string = string> extends Rule<Option> {
  /** Runs even if no changed file matches its lens's `paths`, because it has files of its own to watch. */
  ignoresLensPaths?: boolean;
  /** Throwing makes the lens `error`: a check that could not be made is not a pass. */
  run(context: ProbeContext, options: Record<Option, number>): Hit[] | Promise<Hit[]>;
}

/** What the base's config says about the repository. Paths are patterns, for `matchGlobs`. */
export interface Declared {
  ignore: string[];
  boundaries: Boundary[];
  generated: { path: string; from: string[] }[];
}

/** Files in `from` may not import files in `deny`. */
export interface Boundary {
  from: string[];
  deny: string[];
  reason: string | null;
}

export interface ProbeContext {
  change: Change;
  repo: Repository;
  declared: Declared;
  /** The rule's severity under the base's config. */
  severity: Severity;
  /** Whether the config names that severity. Then it also holds for the minor cases, which are otherwise notes. */
  isSeverityNamed: boolean;
  /** The severity of any rule under a config that names none. */
  defaultSeverityOf: (rule: string) => Severity | undefined;
  /**
   * Set where the config treats paths differently for this rule: null for a path that the rule leaves out, else a name
   * that paths share if the same waivers cover them. One finding speaks for one scope only: see `byScope`.
   */
  scopeOf?: (path: string) => string | null;
  /** The files of this repository that the config extends, and patterns for their lenses. */
  settingsFiles?: readonly string[];
  /** Whether this repository has a pull request or issue of that number. Null when that could not be checked. */
  hasNumber: (number: number) => Promise<boolean | null>;
  /** Tells the reader of the transcript what was not checked, and why. */
  notice: (text: string) => void;
}

/** What a probe found. The review adds the id, the quote and the excerpt, and masks secrets in all of it. */
export interface Hit {
  title: string;
  body: string;
  /** Null for the description or a commit message. */
  path: string | null;
  /** Null for a file as a whole. */
  line: number | null;
  endLine?: number;
  /** `head` unless set. */
  side?: Side;
  /** For a hit that has no line: the words at fault, such as a sentence of the description. */
  quote?: string;
  /** Takes the quote's place in the id, where the quoted lines may vary while the finding stays the same. */
  key?: string;
  commits?: string[];
  evidence?: Evidence[];
  /** Lowers this hit to a note, whatever the rule's severity is. */
  excused?: boolean;
  /** Something that the probe cannot see may explain this hit, so it is at most a concern. */
  unsure?: boolean;
  /** Set by `foldHits`: the hits that this one lists. */
  folded?: { hits: readonly Hit[]; titleOf: (count: number) => string };
}

import type { Exclusions } from '../git/index.js';
import type { Effort } from '../models/index.js';
import type { Declared, Pattern, Rule, Severity } from '../probes/index.js';
import type { DeclaredService, Preparation } from '../sandbox/index.js';
import { matchGlobs } from '../system/index.js';

export const COMMENT_STYLES = ['full', 'quiet', 'folded'] as const;
export const DISMISSERS = ['writers', 'others'] as const;

/** `.review-swarm/config.yaml`, checked, with every default filled in. */
export interface Config extends Declared {
  /** The lenses that make up the gate. Never empty. */
  lenses: string[];
  /** False for a trial: the verdict is shown, and stops nothing. */
  enforce: boolean;
  comments: (typeof COMMENT_STYLES)[number];
  /** Who may dismiss a finding. */
  dismiss: (typeof DISMISSERS)[number];
  /** A model spec for each lens that names one, and for `challenge`. */
  models: Record<string, string>;
  effort: Effort;
  /** Whether maintainability answers for `correctness` and `security` where they are not in the gate. */
  faults: boolean;
  context: string[];
  /** Every probe and pattern that is on, by rule. */
  rules: ReadonlyMap<string, RuleSettings>;
  patterns: Pattern[];
  /** The commands with which drive verifies a change. */
  verify: string[];
  prove: ProveSettings;
  /** What an `error` from a linter counts as, by the tool's name in lower case. */
  imports: Record<string, Severity>;
  /** Those that have not ended. */
  waivers: Waiver[];
  budget: { tokens: number; minutes: number; contextTokens: number };
  /** For a million tokens. `model` is as reports show it. */
  prices: { model: string; input: number; cached: number; output: number }[];
}

/** How a review that proves runs the change. What is null is worked out from the project's files. */
export interface ProveSettings {
  test: string | null;
  /** Holds `{files}`. */
  only: string | null;
  prepare: Preparation[] | null;
  /** They start anew for each run of the tests. */
  services: DeclaredService[];
  minutes: number;
  /** Whether a model's blocker about behaviour becomes a concern unless it is reproduced. */
  require: boolean;
}

export interface RuleSettings {
  severity: Severity;
  /** Set if the config names the severity, even if that is the default. */
  isSeverityNamed?: true;
  /** Where the rule's findings count. Everywhere, if absent. */
  paths?: string[];
  options: Record<string, number>;
}

/** It has an `id` or a `rule`, and covers a finding that fits all that it names. */
export interface Waiver {
  id?: string;
  /** A rule, or `import/TOOL` for all of a linter's. */
  rule?: string;
  paths?: string[];
  /** Its last day in UTC, as YYYY-MM-DD. */
  until?: string;
  reason: string;
}

export interface Lens {
  name: string;
  /** One line. */
  description: string;
  /** What the model is asked: the shipped brief, the repository's, or one after the other. */
  brief: string;
  /** The part of `brief` that the repository wrote. */
  teamBrief: string;
  /** What the other lenses' models are told to leave to this one. */
  covers: string;
  /** The lens runs only for a change to one of these. Absent for a lens that always runs. */
  paths?: string[];
  /** No finding of the lens is more severe. */
  maxSeverity?: Severity;
}

export interface KnownLens extends Lens {
  /** Whether it is in the gate when the config has no `lenses:` list. */
  byDefault: boolean;
}

export interface ExtendedFile {
  /** `OWNER/REPO/PATH@REF`, or `./PATH` in the repository under review. */
  file: string;
  commit: string;
  /** The lenses whose files lie beside it. */
  lenses: string[];
}

/** What judges a change. */
export interface Settings {
  config: Config;
  /** Every lens that can be named, on or off: the shipped ones, then the repository's. */
  lenses: ReadonlyMap<string, Lens>;
  /** What this release has for a repository with no settings. */
  shipped: { config: Config; lenses: readonly Lens[] };
  /** False when `--config` stood in for the base's config, or a lens file is being tried. */
  fromBase: boolean;
  /** What `extends` brought in, in the order in which it applies. */
  extended: ExtendedFile[];
  /** Patterns for those of them that are in this repository, and for their lenses. */
  ownFiles: string[];
  /** What the reader of the report should know. */
  notices: string[];
}

/** What a repository with no config gets. It is apart from the schema so that such a run loads no parser. */
export function defaultConfig(lenses: readonly KnownLens[], probes: readonly Rule[]): Config {
  return {
    lenses: lenses.filter((lens) => lens.byDefault).map((lens) => lens.name),
    enforce: true,
    comments: 'full',
    dismiss: 'writers',
    models: {},
    effort: 'high',
    faults: true,
    ignore: [],
    context: [],
    rules: new Map(probes.map(({ rule, severity, options }) => [rule, { severity, options: { ...options } }])),
    patterns: [],
    boundaries: [],
    generated: [],
    verify: [],
    prove: { test: null, only: null, prepare: null, services: [], minutes: 10, require: false },
    imports: {},
    waivers: [],
    budget: { tokens: 1_500_000, minutes: 15, contextTokens: 128_000 },
    prices: [],
  };
}

export function exclusionsOf({ ignore, generated }: Config): Exclusions {
  return { ignored: matchGlobs(ignore), generated: matchGlobs(generated.map(({ path }) => path)) };
}

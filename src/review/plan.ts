import type { Config, ExtendedFile } from '../config/index.js';
import type { Change, Repository } from '../git/index.js';
import { Budget, type Model, estimateTokens } from '../models/index.js';
import type { Challenge, Finding, Proof, Severity } from '../probes/index.js';
import type { Redactor } from '../system/index.js';
import type { Heard } from './conversation.js';
import { type Dossier, buildDossier } from './dossier/build-dossier.js';
import type { FailedCheck } from './dossier/failed-checks.js';
import { roomIn } from './dossier/room.js';
import type { ImportResults } from './imports/import-results.js';
import type { Briefs } from './lens/briefs.js';
import type { Reuse } from './memory/memory.js';
import type { Proving } from './proof/open-proving.js';
import type { Prover } from './proof/prover.js';
import type { Basis, Progress } from './report.js';
import { type LookUpDiscussion, Sources } from './sources.js';

export interface PlannedLens extends Briefs {
  name: string;
  /** Null for probes only. */
  model: Model | null;
  /** Tries to disprove the model's blockers. */
  challenger: Model | null;
  /** Every model that may see the change. When one refuses, the others are asked in this order. */
  inPlay: Model[];
  maxSeverity?: Severity;
  /** The lens's `paths`, if no changed file matches them. Its model and most of its probes then do not run. */
  unmatchedPaths?: string[];
}

/** A review that is ready to run: all input has been read and checked, and no model has been asked. */
export interface Plan extends Heard {
  repo: Repository;
  change: Change;
  config: Config;
  lenses: PlannedLens[];
  /** Whether these are all the lenses of the base's config. */
  complete: boolean;
  basis?: Basis;
  extended?: ExtendedFile[];
  /** Patterns for the extended files that are in this repository, and for their lenses. */
  settingsFiles?: string[];
  notices: string[];
  redactor: Redactor;
  lookUp: LookUpDiscussion | undefined;
  reuse: Reuse;
  /** Absent unless whoever started the review asked for the change to be run. */
  proving?: Proving;
  /** Absent unless the change is on GitHub. */
  failedChecks?: () => Promise<FailedCheck[]>;
  /** The files that hold linters' output. */
  importFiles?: readonly string[];
  /** The user's cancel. */
  signal: AbortSignal;
  /** Ends all work, git's included. A cancel aborts it too. */
  stop: AbortController;
  startedAt: number;
  onProgress(event: Progress): void;
}

interface BegunChallenge {
  lens: string;
  blocker: Finding;
  /** What the challenger was told and asked to disprove. */
  claim: string;
  challenge: Promise<Challenge>;
}

interface BegunReproduction {
  lens: string;
  blocker: Finding;
  proof: Promise<Proof>;
}

/** A plan that is being run, with what its lenses share. */
export interface Review extends Plan {
  sources: Sources;
  budget: Budget;
  /** Those begun so far, so that a fault which several lenses raise is challenged once. */
  challenges: BegunChallenge[];
  reproductions: BegunReproduction[];
  prover: Prover | null;
  /** What the linters found on changed lines. Null if no file was given. */
  imports: () => Promise<ImportResults | null>;
  /** Built when the first model needs it. */
  dossier(): Promise<Dossier>;
}

export function startReview(plan: Plan): Review {
  const { repo, change, redactor, lookUp, config, lenses } = plan;
  const sources = new Sources(repo, change, redactor, lookUp);
  const briefSizes = lenses.flatMap(({ briefs }) => briefs.map(({ text }) => estimateTokens(text)));
  const room = roomIn(config.budget.contextTokens, Math.max(...briefSizes));
  const abridge = lenses.every(({ model }) => !model?.ignoresTools);
  let dossier: Promise<Dossier> | undefined;
  let imports: Promise<ImportResults> | undefined;
  return {
    ...plan,
    sources,
    budget: new Budget(config.budget.tokens),
    challenges: [],
    reproductions: [],
    prover: plan.proving?.({ repo, change, config, signal: plan.stop.signal }) ?? null,
    imports: async () =>
      plan.importFiles?.length
        ? (imports ??= import('./imports/import-results.js').then(({ importResults }) =>
            importResults(sources, plan.importFiles ?? [], config),
          ))
        : null,
    dossier: () => (dossier ??= buildDossier(sources, { context: config.context, abridge }, room)),
  };
}

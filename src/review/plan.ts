import type { Config, Lens } from '../config/config.js';
import type { Change } from '../git/change.js';
import type { Repository } from '../git/open-repository.js';
import type { Model } from '../models/model.js';
import type { Redactor } from '../system/redact.js';
import type { LookUpDiscussion } from './discussion.js';
import type { Memory, Reuse } from './memory/memory.js';
import type { Basis, Progress } from './report.js';

export interface PlannedLens extends Lens {
  /** Null for probes only. */
  model: Model | null;
  /** Tries to disprove the model's blockers. */
  challenger: Model | null;
}

/** A review that is ready to run: all input has been read and checked, and no model has been asked. */
export interface Plan {
  repo: Repository;
  change: Change;
  config: Config;
  lenses: PlannedLens[];
  /** Whether these are all the lenses of the base's config. */
  complete: boolean;
  basis?: Basis;
  notices: string[];
  redactor: Redactor;
  lookUp: LookUpDiscussion | undefined;
  /** Absent where nothing is remembered between runs. */
  memory?: Memory;
  reuse: Reuse;
  /** The user's cancel. */
  signal: AbortSignal;
  /** Ends all work, git's included. A cancel aborts it too. */
  stop: AbortController;
  startedAt: number;
  onProgress(event: Progress): void;
}

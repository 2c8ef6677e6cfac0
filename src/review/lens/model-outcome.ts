import type { Usage } from '../../models/index.js';
import type { Finding } from '../../probes/index.js';
import type { Remembered, Round } from '../memory/memory.js';
import type { DroppedFinding } from '../report.js';

/** What came of asking a model, with secrets masked. This is what is stored. */
export interface ModelResult {
  summary: string;
  /** This round's, and earlier ones that still stand. */
  findings: Finding[];
  /** Earlier findings that no model has accounted for yet. */
  pending: Remembered[];
  dropped: DroppedFinding[];
  read: string[];
  unreviewed: string[];
  notices: string[];
  errors: string[];
}

/** A model's part of one lens. */
export interface ModelOutcome extends ModelResult {
  /** Null unless a model finished, now or in the round that was reused. */
  round: Round | null;
  /** By the model's name. */
  usage: ReadonlyMap<string, Usage>;
  cached: boolean;
}

export const NO_MODEL_OUTCOME: ModelOutcome = {
  summary: '',
  findings: [],
  pending: [],
  dropped: [],
  read: [],
  unreviewed: [],
  notices: [],
  errors: [],
  round: null,
  usage: new Map(),
  cached: false,
};

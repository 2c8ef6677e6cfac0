import type { ChangedFile } from '../../../git/index.js';
import type { Side } from '../../finding.js';

/** One way in which a change asks less of itself. */
export interface Weakening {
  kind: 'threshold' | 'strictness' | 'exclusion' | 'step' | 'suppression';
  file: ChangedFile;
  line: number;
  side: Side;
  /** A clause, such as "`strict` is switched off". */
  what: string;
  /** Words by which the author may speak of it. */
  topics: string[];
  /** Whether it is about single rules of a linter, which are a matter of taste. */
  isOneRule?: boolean;
  /** Whether the checker goes on, and lets off only some rules in some files. */
  isMinor?: boolean;
  /** Whether the change itself may explain it or make up for it. */
  isDoubtful: boolean;
}

import { isUtf8 } from 'node:buffer';
import { readBlobs, readTree } from '../../git/index.js';
import type { ChangedTest, Hit, Proof, Side } from '../../probes/index.js';
import type { TestSuite } from '../../sandbox/index.js';
import { clipStart } from '../../system/index.js';
import type { Review } from '../plan.js';
import type { Prover, Run, Trial } from './prover.js';

/** What the rules that run tests share. */
export interface ProofContext {
  review: Review;
  prover: Prover;
  suite: TestSuite;
  /** The whole suite, on the head as it is. */
  head: Run;
  tests: readonly ChangedTest[];
  run(side: Side, trial: Trial): Promise<Run>;
  report(hit: ProvedHit): void;
  notice(text: string): void;
}

export interface ProvedHit extends Hit {
  proof: Proof;
}

const SHOWN_CHARACTERS = 2000;

/** The end of a run's output, masked. */
export async function endOf({ redactor }: Pick<Review, 'redactor'>, output: string): Promise<string> {
  return clipStart((await redactor.text(output)).trim(), SHOWN_CHARACTERS);
}

/** A file as it is stored, with its line endings. Null if there is none, or it is not UTF-8. */
export async function storedText({ repo, change }: Review, side: Side, path: string): Promise<string | null> {
  const oid = (await readTree(repo, change[side])).get(path)?.oid;
  const blob = oid === undefined ? undefined : (await readBlobs(repo, [oid])).get(oid);
  return Buffer.isBuffer(blob) && isUtf8(blob) ? blob.toString('utf8') : null;
}

/** How long a run may take before it counts as hung, given one that ended. */
export function patienceFor({ ms }: Run): number {
  return 3 * ms + 10_000;
}

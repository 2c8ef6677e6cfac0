import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../../src/system/environment.js';
import { messageOf } from '../../src/system/errors.js';
import { type Cost, type Run, lastWords, measure } from './measure.js';
import type { Scratch } from './run-benchmark.js';
import { type Pace, type Script, startModel } from './start-model.js';

/** One way to review the change from the branch `main` to the branch `pr`. */
export interface Contender {
  /** `url` is the model's address. */
  start(url: string): { command: string[]; env?: Environment; input?: string };
  /** How its model answers. With none, it must ask nothing. */
  script?: Script;
  /** Each run starts with no cache of review-swarm's and an empty home. */
  cold?: boolean;
  /** The exit codes of a finished review, if not only 0. */
  codes?: number[];
  /** Whether the output holds a finished review. It may throw if not. */
  hasResult(run: Run): boolean;
}

export interface Trial extends Cost {
  requests: string[];
}

export interface Place {
  clone: string;
  home: string;
}

/** What a scripted model says in its answer, so that it can be looked for in the output. */
export const VERDICT = 'The scripted model found nothing to mend.';

/** Measures one run, and throws unless it was a whole review: several tools exit 0 when their model fails. */
export async function runContender(scratch: Scratch, contender: Contender, place: Place, pace?: Pace): Promise<Trial> {
  const { clone, home } = place;
  if (contender.cold)
    for (const path of [home, join(clone, '.git', 'review-swarm')]) rmSync(path, { recursive: true, force: true });
  const temporary = join(home, 'tmp');
  mkdirSync(temporary, { recursive: true });

  const { url, requests, close } = await startModel(contender.script ?? (() => ({})), pace);
  const { command, env, input } = contender.start(url);
  const where = { cwd: clone, env: { HOME: home, TMPDIR: temporary, ...env }, input };
  const run = await measure(scratch, command, where).finally(close);
  const fault = faultIn(run, contender, requests.length);
  if (fault) throw new Error(`${fault}: ${lastWords(run)}`);
  return { seconds: run.seconds, cpuSeconds: run.cpuSeconds, megabytes: run.megabytes, requests };
}

function faultIn(run: Run, contender: Contender, requests: number): string | null {
  if (!(contender.codes ?? [0]).includes(run.code ?? NaN)) return `It exited with ${run.code}`;
  if (contender.script && requests === 0) return 'It never asked the model';
  if (!contender.script && requests > 0) return 'It asked a model';
  try {
    return contender.hasResult(run) ? null : 'Its output holds no finished review';
  } catch (error) {
    return `Its output holds no finished review (${messageOf(error)})`;
  }
}

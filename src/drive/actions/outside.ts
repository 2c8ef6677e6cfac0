// What the actions that reach a service with the runner's credentials have in common.
import { StepFailure } from '../../sandbox/index.js';
import { secondsToWait, waitOut } from '../../system/index.js';
import type { ActionContext, ActionOutcome, CallingStep } from './action.js';
import { NO_NETWORK } from './limits.js';

/** The journal keeps only the end of a longer output, which would not be JSON. */
export const MOST_JSON_CHARACTERS = 90_000;

export function jsonOutcome(json: object): ActionOutcome {
  return { output: JSON.stringify(json) };
}

/** Runs `work`, and again for as long as it rejects with an `Outage`. */
export function reachOutside<Result>(
  { step, env, network, log, signal }: ActionContext,
  work: (step: CallingStep) => Promise<Result>,
): Promise<Result> {
  if (!step) throw new StepFailure('This action cannot run in a preparation. Give it a step of its own.');
  if (!network) throw new StepFailure(NO_NETWORK);
  const onWait = (text: string): void => log(`${text}\n`);
  return waitOut({ seconds: secondsToWait('service', env), signal, onWait }, () => work(step));
}

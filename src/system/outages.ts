import { setTimeout as sleep } from 'node:timers/promises';
import { type Environment, setting } from './environment.js';
import { UserError } from './errors.js';
import { clip, plural } from './words.js';

/** Something outside the work is in its way, such as a refused key. It says nothing about the work, which can go on later. */
export class OutsideFault extends UserError {
  override name = 'OutsideFault';
}

/** An outside fault that may pass by itself. `what` is one sentence, and `cure` is for when it does not pass. */
export class Outage extends OutsideFault {
  override name = 'Outage';

  constructor(
    readonly what: string,
    readonly cure: string,
  ) {
    super(`${what} ${cure}`);
  }
}

/** How long to wait for an outage to pass, and whom to tell meanwhile. */
export interface Patience {
  seconds: number;
  signal: AbortSignal;
  onWait: (text: string) => void;
}

export const WAIT_SECONDS = { model: 300, registry: 180, remote: 60, service: 300 };
const WAIT_VARIABLE = 'REVIEW_SWARM_WAIT_SECONDS';
const LONGEST_PAUSE_SECONDS = 30;

export function secondsToWait(service: keyof typeof WAIT_SECONDS, env: Environment): number {
  const given = setting(env, WAIT_VARIABLE)?.trim();
  if (given === undefined) return WAIT_SECONDS[service];
  if (/^\d+$/.test(given)) return Number(given);
  throw new UserError(`${WAIT_VARIABLE} is "${clip(given, 40)}". Set it to a whole number of seconds, or unset it.`);
}

/**
 * Repeats `work` for as long as it rejects with an `Outage`, and then gives up with a plain `OutsideFault`, so that no
 * caller waits for it again.
 */
export async function waitOut<Result>(
  { seconds, signal, onWait }: Patience,
  work: (isRepeat: boolean) => Promise<Result>,
): Promise<Result> {
  let since: number | undefined;
  for (let tries = 1; ; tries++) {
    try {
      return await work(tries > 1);
    } catch (error) {
      if (!(error instanceof Outage)) throw error;
      since ??= performance.now();
      const waited = Math.round((performance.now() - since) / 1000);
      const pause = Math.min(2 ** tries, LONGEST_PAUSE_SECONDS, seconds - waited);
      if (pause <= 0 || signal.aborted) {
        const tried = tries > 1 ? ` It was tried ${tries} times in ${plural(waited, 'second')}.` : '';
        throw new OutsideFault(`${error.what}${tried} ${error.cure}`, { cause: error });
      }
      onWait(`${error.what} Trying again in ${plural(pause, 'second')}.`);
      await sleep(pause * 1000, null, { signal }).catch(() => {
        throw isOutOfTime(signal) ? new OutsideFault(error.message, { cause: error }) : signal.reason;
      });
    }
  }
}

/** Whether a time limit, and not a person, has aborted it. Time that an outage used up is not the work's fault. */
export function isOutOfTime(signal: AbortSignal): boolean {
  return signal.aborted && signal.reason instanceof UserError;
}

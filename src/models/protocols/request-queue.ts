import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { untilAborted } from '../../system/index.js';

/** Room for every lens that ships, and few enough that challenges and split changes do not stampede. */
export const CONCURRENT_REQUESTS = 5;

/** Limits the requests under way, and holds all of them back after a rate limit. */
export class RequestQueue {
  readonly #limit = pLimit(CONCURRENT_REQUESTS);
  #heldUntil = 0;

  holdOff(ms: number): void {
    this.#heldUntil = Math.max(this.#heldUntil, performance.now() + ms);
  }

  run<T>(signal: AbortSignal, request: (signal: AbortSignal) => Promise<T>): Promise<T> {
    return untilAborted(signal, async (own) => {
      for (;;) {
        // Asked once a slot is free, since a rate limit may arrive while the request is queued.
        const done = await this.#limit(async () => {
          own.throwIfAborted();
          return this.#heldFor() > 0 ? null : { value: await request(own) };
        });
        if (done) return done.value;
        await pause(withJitter(this.#heldFor()), own);
      }
    });
  }

  #heldFor(): number {
    return Math.max(0, this.#heldUntil - performance.now());
  }
}

/** Never sooner than asked, and spread so that the waiting requests do not all return together. */
export function withJitter(ms: number): number {
  return ms + Math.random() * Math.min(ms / 4, 2000);
}

export function pause(ms: number, signal: AbortSignal): Promise<void> {
  return untilAborted(signal, (own) => sleep(Math.ceil(ms), undefined, { signal: own }));
}

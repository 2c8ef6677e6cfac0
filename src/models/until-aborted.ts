import { setMaxListeners } from 'node:events';

/**
 * Runs `work`, and rejects with the signal's reason as soon as it aborts, whether or not the work notices.
 * The work gets a signal of its own, because an SDK may never remove the listeners that it adds.
 */
export async function untilAborted<T>(signal: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  signal.throwIfAborted();
  // Any number of conversations wait on one deadline, which Node would report as a leak.
  setMaxListeners(0, signal);
  const own = new AbortController();
  const aborted = new Promise<never>((_, reject) => own.signal.addEventListener('abort', () => reject(signal.reason)));
  const abort = (): void => own.abort(signal.reason);
  signal.addEventListener('abort', abort);
  try {
    return await Promise.race([aborted, work(own.signal)]);
  } finally {
    signal.removeEventListener('abort', abort);
  }
}

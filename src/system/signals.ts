import { setMaxListeners } from 'node:events';
import { Interrupted } from './errors.js';

/** A longer delay makes a timer fire at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

/**
 * Gives `work` a signal that aborts with `parent`, or with `reason()` after `ms`. A null `ms` is no deadline.
 * `AbortSignal.timeout` inside `AbortSignal.any` will not do: Node 20 collects it as garbage, and it never fires.
 */
export async function withDeadline<Result>(
  parent: AbortSignal,
  ms: number | null,
  reason: () => Error,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const own = new AbortController();
  const timer = ms === null ? undefined : setTimeout(() => own.abort(reason()), Math.min(ms, LONGEST_TIMER_MS));
  const follow = (): void => own.abort(parent.reason);
  parent.addEventListener('abort', follow);
  try {
    parent.throwIfAborted();
    if (ms !== null && ms <= 0) throw reason();
    return await work(own.signal);
  } finally {
    clearTimeout(timer);
    parent.removeEventListener('abort', follow);
  }
}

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

/** Aborts with `Interrupted` on the first SIGINT, SIGTERM or SIGHUP. Repeating that signal ends the process at once. */
export function interruptSignal(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(name, () => controller.abort(new Interrupted()));
  return controller.signal;
}

/** Drive's runner tells an interrupt from a fault by the signal's reason, and the caller's signal may have any reason. */
export async function withInterrupt<Result>(
  given: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const own = new AbortController();
  const interrupt = (): void => own.abort(new Interrupted());
  if (given?.aborted) interrupt();
  given?.addEventListener('abort', interrupt);
  try {
    return await work(own.signal);
  } finally {
    given?.removeEventListener('abort', interrupt);
  }
}

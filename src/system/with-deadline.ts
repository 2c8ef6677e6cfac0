/** A longer delay makes a timer fire at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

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

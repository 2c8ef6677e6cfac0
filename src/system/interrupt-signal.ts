import { Interrupted } from './errors.js';

/** Aborts with `Interrupted` on the first SIGINT, SIGTERM or SIGHUP. Repeating that signal ends the process at once. */
export function interruptSignal(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(name, () => controller.abort(new Interrupted()));
  return controller.signal;
}

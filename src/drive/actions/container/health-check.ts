/** An image's HEALTHCHECK, with the engines' defaults filled in. */
export interface HealthCheck {
  argv: string[];
  intervalMs: number;
  timeoutMs: number;
  /** Failures do not count for this long after the start. */
  startPeriodMs: number;
  /** The interval within the start period. */
  startIntervalMs: number;
  /** So many failures in a row make the container unhealthy. */
  retries: number;
}

/** As an engine prints it. Times are in nanoseconds, and zero stands for the default. */
interface PrintedCheck extends Partial<
  Record<'Interval' | 'Timeout' | 'StartPeriod' | 'StartInterval' | 'Retries', number>
> {
  Test?: string[];
}

/** Null if the image has none. `shell` is the image's SHELL. */
export function readHealthCheck(printed?: PrintedCheck | null, shell?: string[] | null): HealthCheck | null {
  const [form, ...words] = printed?.Test ?? [];
  if (!printed || words.length === 0) return null;
  const ms = (nanoseconds: number | undefined, usual: number): number => (nanoseconds ? nanoseconds / 1e6 : usual);
  return {
    argv: form === 'CMD-SHELL' ? [...(shell?.length ? shell : ['/bin/sh', '-c']), words.join(' ')] : words,
    intervalMs: ms(printed.Interval, 30_000),
    timeoutMs: ms(printed.Timeout, 30_000),
    startPeriodMs: ms(printed.StartPeriod, 0),
    startIntervalMs: ms(printed.StartInterval, 5000),
    retries: printed.Retries || 3,
  };
}

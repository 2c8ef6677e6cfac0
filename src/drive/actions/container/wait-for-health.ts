import { setTimeout as sleep } from 'node:timers/promises';
import { type Log, StepFailure } from '../../../sandbox/index.js';
import { clipStart, plural, withDeadline } from '../../../system/index.js';
import { type Engine, outputOf } from './engine.js';
import type { HealthCheck } from './health-check.js';

const POLL_MS = 500;
const SHOWN_CHARACTERS = 2000;

interface Waiting {
  engine: Engine;
  /** The container's. */
  name: string;
  check: HealthCheck;
  log: Log;
  signal: AbortSignal;
}

interface Probe {
  passed: boolean;
  /** How it ended, and what it printed. */
  account: string;
}

/**
 * Runs the image's HEALTHCHECK by the image's own timings, until it passes or has used up its retries. The engine's
 * verdict is not used: without systemd, podman never starts a probe, and it lets one run past its timeout.
 */
export async function waitForHealth(waiting: Waiting): Promise<void> {
  const { check, log } = waiting;
  const startedAt = Date.now();
  const isStarting = (): boolean => Date.now() - startedAt < check.startPeriodMs;
  // The image allows one interval before its first probe, so one that is made at once can only pass.
  for (let failures = 0, early = true; ; early = false) {
    const counts = !early && !isStarting();
    const { passed, account } = await probe(waiting);
    await requireRunning(waiting);
    log(`The health check ${account}\n`);
    if (passed) return;
    if (counts && ++failures >= check.retries) {
      await logOutput(waiting);
      throw new StepFailure(
        `The container is unhealthy: its HEALTHCHECK failed ${plural(failures, 'time')} in a row, and the container's output is in the log. The last check ${account}`,
      );
    }
    const nextAt = Date.now() + (isStarting() ? Math.min(check.startIntervalMs, check.intervalMs) : check.intervalMs);
    while (Date.now() < nextAt) {
      await sleep(Math.min(POLL_MS, nextAt - Date.now()), undefined, { signal: waiting.signal });
      if (Date.now() < nextAt) await requireRunning(waiting);
    }
  }
}

async function probe({ engine, name, check, signal }: Waiting): Promise<Probe> {
  let printed = '';
  const keep: Log = (text) => void (printed = clipStart(printed + text, SHOWN_CHARACTERS));
  const account = (ending: string): string =>
    printed.trim() === '' ? `${ending}, and printed nothing.` : `${ending}:\n${printed.trim()}`;
  const late = new Error(`took more than its timeout of ${check.timeoutMs / 1000} s`);
  const run = (until: AbortSignal): ReturnType<Engine['call']> =>
    engine.call(['exec', name, ...check.argv], until, keep);
  try {
    const { code } = await withDeadline(signal, check.timeoutMs, () => late, run);
    const ending = code === 0 ? 'passed' : code === null ? 'was ended by a signal' : `exited with code ${code}`;
    return { passed: code === 0, account: account(ending) };
  } catch (error) {
    if (error !== late) throw error;
    return { passed: false, account: account(late.message) };
  }
}

async function requireRunning(waiting: Waiting): Promise<void> {
  const { engine, name, signal } = waiting;
  const described = outputOf(await engine.call(['inspect', '--type=container', name], signal), 'Asking for its state');
  const { Running, ExitCode } = JSON.parse(described)[0].State;
  if (Running) return;
  await logOutput(waiting);
  throw new StepFailure(`The container exited with ${ExitCode} before it was healthy. Its output is in the log.`);
}

async function logOutput({ engine, name, log, signal }: Waiting): Promise<void> {
  await engine.call(['logs', '--tail=100', name], signal, log);
}

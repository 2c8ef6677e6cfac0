import { setTimeout as delay } from 'node:timers/promises';
import type { ExecOptions, ExecResult, Log, ShellSetup } from '../shell.js';
import { LimitExceeded } from '../step-failure.js';
import { checkProcesses, isRunning } from './check-processes.js';
import { DiskAlarm, DiskWatch } from './disk-watch.js';
import { COMMAND_LIMITS, showSize } from './limits.js';

const CHECK_EVERY_MS = 200;

/** What the command has to be launched with, in place of its own options. */
export interface Watched extends Pick<ExecOptions, 'signal' | 'log' | 'onStdout'> {
  /** Takes the id, on the host, of the sandbox's first process. Without one, processes and memory are not watched. */
  onSandbox?: (pid: number) => void;
}

/** Runs a command, and ends it with a `LimitExceeded` once it is seen to be past one of `COMMAND_LIMITS`. */
export async function withinLimits(
  { workspace, buildDir, scratchDir, tempDir }: ShellSetup,
  { signal: outer, log, onStdout = log }: ExecOptions,
  launch: (watched: Watched) => Promise<ExecResult>,
): Promise<ExecResult> {
  outer.throwIfAborted();
  const disk = new DiskWatch([workspace, buildDir, scratchDir, ...(tempDir ? [tempDir] : [])]);
  const stop = new AbortController();
  const { signal } = stop;
  outer.addEventListener('abort', () => stop.abort(outer.reason), { signal });

  const repeat = async (check: () => void | Promise<void>): Promise<void> => {
    try {
      for (;;) await delay(CHECK_EVERY_MS, null, { signal }).then(check);
    } catch (error) {
      stop.abort(error);
    }
  };
  let sandbox: number | null = null;
  const onSandbox = (pid: number): void => {
    sandbox = pid;
    void repeat(() => checkProcesses(pid));
  };
  let printed = 0;
  const counting = (listener?: Log) => (text: string) => {
    printed += Buffer.byteLength(text);
    if (printed <= COMMAND_LIMITS.outputBytes) listener?.(text);
    else stop.abort(new LimitExceeded(`It printed more than the limit of ${showSize(COMMAND_LIMITS.outputBytes)}.`));
  };

  try {
    // Counting files can take long, and must not hold up the other checks.
    void repeat(() => disk.checkFree());
    void repeat(() => disk.checkWritten(signal));
    const result = await launch({ signal, log: counting(log), onStdout: counting(onStdout), onSandbox });
    // The files outlast the command, and one call can make a huge one.
    disk.checkFree();
    await disk.checkWritten(signal);
    return result;
  } catch (error) {
    stop.abort();
    if (!(error instanceof DiskAlarm)) throw error;
    // A process that still ran could turn a folder into a link, and so have files removed elsewhere.
    while (isRunning(sandbox)) await delay(10).then(() => outer.throwIfAborted());
    throw await disk.settle(error, outer);
  } finally {
    stop.abort();
  }
}

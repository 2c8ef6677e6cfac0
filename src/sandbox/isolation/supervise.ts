import { type ChildProcess, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { Duplex } from 'node:stream';
import { type Environment, codeOf, messageOf } from '../../system/index.js';
import { OutputTail } from '../output-tail.js';
import { type ExecOptions, type ExecResult, KEPT_CHARACTERS, type Log } from '../shell.js';
import { StepFailure } from '../step-failure.js';

/**
 * The bash script that stands between the runner and a command. Its arguments are a PATH for its own tools, the name of
 * a variable that marks the command's descendants (or nothing), and the command.
 *
 * - Descriptor 3 is a lifeline. It closes when the runner wants the command ended, and when the runner dies in any way.
 *   The watcher then kills the command's process group, and whatever left the group but still carries the mark.
 * - Descriptors that the runner itself inherited are closed: each would be a way out of the sandbox.
 * - Node's pipes are sockets, on which opening /dev/stdin or /dev/stderr fails. `cat` puts real pipes in between.
 */
const SUPERVISOR_SCRIPT = `
_tools=$1 _mark=$2
shift 2
for _fd in /dev/fd/[1-9][0-9]*; do [ -e "$_fd" ] && eval "exec \${_fd##*/}<&-"; done
_relay() { PATH=$_tools exec cat 3<&- 4<&- 5<&- 6<&- 7<&- 8<&- 9<&- 2>/dev/null; }
exec 9<&0
exec 6< <(_relay <&9) 7> >(_relay) 8> >(_relay >&2) 9<&- </dev/null >/dev/null 2>&1
set -m
(
  [ -z "$_mark" ] || export "$_mark=1"
  exec <&6 >&7 2>&8 3<&- 6<&- 7<&- 8<&-
  exec -- "$@"
) &
_job=$!
set +m
exec 4<&- 5<&- 6<&- 7<&- 8<&-
(
  read -r -u 3
  kill -KILL -- "-$_job"
  [ -n "$_mark" ] || exit
  for _round in {1..50}; do
    _marked=$(PATH=$_tools grep -lsF "$_mark=1" /proc/[0-9]*/environ)
    [ -n "$_marked" ] || break
    kill -KILL \${_marked//[^0-9]/ }
  done
) &
exec 3<&-
wait "$_job"
`;

interface Supervision extends Pick<ExecOptions, 'signal' | 'log' | 'onStdout' | 'input'> {
  bash: string;
  /** The runner's PATH: a step may set its own to anything. */
  tools: string;
  cwd: string;
  env: Environment;
  /** Whether to look for descendants that left the process group. A PID namespace needs no such search. */
  sweep: boolean;
  /** What the program can read on descriptor 4. It may then write a report on descriptor 5. */
  settings?: string;
  /** Gets the report so far, whenever it grows. */
  onReport?: (report: string) => void;
}

/** How long a descendant that could not be ended may hold the output open. */
const DRAIN_MS = 2000;

/** Runs a program so that nothing it starts outlives it, the signal, or this process. */
export function supervise(argv: readonly string[], options: Supervision): Promise<ExecResult & { report: string }> {
  const { signal, log, onStdout = log } = options;
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const child = start(argv, options);
    const [lifeline, settings, reports] = child.stdio.slice(3).filter((stream) => stream instanceof Duplex);
    const [stdout, stderr] = [new OutputTail(KEPT_CHARACTERS), new OutputTail(KEPT_CHARACTERS)];
    let report = '';
    let failure: unknown;
    let drain: NodeJS.Timeout | undefined;
    let closed = false;
    const stop = (): void => void lifeline?.end();
    const collect = (tail: OutputTail, listener?: Log) => (text: string) => {
      tail.add(text);
      try {
        listener?.(text);
      } catch (error) {
        failure ??= error;
        stop();
      }
    };

    // A program may exit without reading its input; its exit code tells whether that was a failure.
    for (const stream of child.stdio) stream?.on('error', () => undefined);
    child.stdout?.setEncoding('utf8').on('data', collect(stdout, onStdout));
    child.stderr?.setEncoding('utf8').on('data', collect(stderr, log));
    child.stdin?.end(options.input);
    settings?.resume().end(options.settings);
    reports?.setEncoding('utf8').on('data', (text: string) => {
      report += text;
      options.onReport?.(report);
    });
    lifeline?.resume().on('close', () => {
      if (closed) return;
      // After a stall of this process, output that is already waiting is read before the pipes are given up.
      drain = setTimeout(() => setImmediate(() => abandon(child)), DRAIN_MS).unref();
    });
    signal.addEventListener('abort', stop);
    child.on('error', (error) => (failure ??= cannotStart(error)));
    child.on('exit', stop);
    child.on('close', (code) => {
      closed = true;
      clearTimeout(drain);
      signal.removeEventListener('abort', stop);
      if (signal.aborted) reject(signal.reason);
      else if (failure) reject(failure);
      else resolve({ code, stdout: stdout.text, stderr: stderr.text, report });
    });
  });
}

function start(argv: readonly string[], { bash, tools, cwd, env, sweep, settings }: Supervision): ChildProcess {
  const mark = sweep ? `REVIEW_SWARM_TREE_${randomBytes(12).toString('hex')}` : '';
  const stdio = Array.from({ length: settings === undefined ? 4 : 6 }, () => 'pipe' as const);
  // -p and --norc keep bash from running files that the environment names. Being detached takes the terminal away.
  const args = ['--norc', '-p', '-c', SUPERVISOR_SCRIPT, 'review-swarm', tools, mark, ...argv];
  try {
    return spawn(bash, args, { cwd, env, stdio, detached: true });
  } catch (error) {
    throw cannotStart(error);
  }
}

function cannotStart(error: unknown): StepFailure {
  return new StepFailure(
    codeOf(error) === 'E2BIG'
      ? 'The command could not start: it, or one of its variables, is too long for the system. Pass long text in a file.'
      : `The command could not start: ${messageOf(error)}`,
  );
}

function abandon(child: ChildProcess): void {
  child.kill('SIGKILL');
  for (const stream of child.stdio) stream?.destroy();
}

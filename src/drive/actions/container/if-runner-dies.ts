import { spawn } from 'node:child_process';
import type { Environment } from '../../../system/environment.js';
import { findProgram } from '../../../system/find-program.js';

/** Standard input ends with no line only when the runner has died. `nap` needs no program on PATH. */
const WATCH = `read -r && exit
exec 3<> <(:)
nap() { read -r -t "$1" -u 3; }
`;

/** What `stopEngine` does, for the tool whose process id is the argument. */
export const STOP_TOOL = `
sweep() {
  local list child children
  for list in /proc/$1/task/*/children; do
    children=()
    read -r -a children <"$list"
    for child in "\${children[@]}"; do
      if [ "/proc/$child/ns/pid" -ef /proc/$$/ns/pid ]; then sweep "$child"; else kill -KILL "$child"; fi
    done
  done
}
for round in {1..30}; do
  kill -0 "$1" || exit
  sweep "$1"
  nap 0.1
done
kill -TERM -- "-$1"`;

/** Runs its arguments, and again once a call that was under way has had time to end. */
export const RUN_TWICE = '"$@"; nap 4; "$@"';

/** Has a bash script run if this process is killed before it calls the function that is returned. */
export function ifRunnerDies(script: string, args: readonly string[], env: Environment): () => void {
  const argv = ['--norc', '-p', '-c', WATCH + script, 'review-swarm', ...args];
  const watcher = spawn(findProgram('bash', env) ?? '/bin/bash', argv, {
    env,
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  // The runner's own clearing up does not depend on it.
  for (const emitter of [watcher, watcher.stdin]) emitter.on('error', () => undefined);
  return () => void watcher.stdin.end('\n');
}

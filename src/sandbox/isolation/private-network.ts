import { type FileHandle, open } from 'node:fs/promises';
import { clipStart, findProgram } from '../../system/index.js';
import type { PrivateNetwork } from '../shell.js';
import { StepFailure } from '../step-failure.js';
import type { HostInfo } from './open-shell.js';
import { supervise } from './supervise.js';

/** No `--dev`: for that, bubblewrap moves on to a second user namespace, which has no rights over the network. */
const NEW_NETWORK = ['--unshare-user', '--unshare-net', '--die-with-parent', '--dev-bind', '/', '/'];

/** Makes a network that has only a loopback. This process keeps it open, so it cannot outlive the runner. */
export async function openPrivateNetwork(
  { program, bash, tools }: HostInfo & { program: string },
  signal: AbortSignal,
): Promise<PrivateNetwork> {
  const nsenter = findNsenter(tools);
  const held: FileHandle[] = [];
  const close = async (): Promise<void> => {
    for (const file of held.splice(0)) await file.close();
  };
  const made = new AbortController();
  let holding: Promise<void> | undefined;
  const hold = async (pid: number): Promise<void> => {
    for (const kind of ['user', 'net']) held.push(await open(`/proc/${pid}/ns/${kind}`));
  };
  const onStdout = (pid: string): void => {
    holding ??= hold(Number(pid)).then(
      () => made.abort(),
      (error: unknown) => made.abort(error),
    );
  };
  const argv = [program, ...NEW_NETWORK, '/bin/sh', '-c', 'echo $$; exec sleep 600'];
  const outside = { bash, tools, cwd: '/', env: { PATH: tools }, sweep: false };
  const why = await supervise(argv, { ...outside, onStdout, signal: AbortSignal.any([signal, made.signal]) }).then(
    ({ stderr }) => stderr.trim(),
    String,
  );
  await holding;
  const [user, net] = held.map(({ fd }) => `/proc/${process.pid}/fd/${fd}`);
  if (net && !signal.aborted)
    return { enter: [nsenter, `--user=${user}`, `--net=${net}`, '--preserve-credentials', '--'], close };
  await close();
  signal.throwIfAborted();
  throw new StepFailure(`The network for the services could not be made: ${clipStart(why, 600)}`);
}

export function findNsenter(path: string | undefined): string {
  const nsenter = findProgram('nsenter', { PATH: `${path}:/usr/bin:/bin` });
  if (nsenter) return nsenter;
  throw new StepFailure('These services need nsenter, which is not on PATH. Install the package util-linux.');
}

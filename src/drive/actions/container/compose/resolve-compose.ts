import { homedir } from 'node:os';
import { join } from 'node:path';
import { type Shell, StepFailure, realPathOf, runOnHost } from '../../../../sandbox/index.js';
import { type Environment, findProgram, parseJson } from '../../../../system/index.js';
import { outputOf } from '../engine.js';

const PLUGIN_ROOTS = ['/usr/local/lib', '/usr/local/libexec', '/usr/lib', '/usr/libexec'];

/** Docker Compose, on PATH or where `docker compose` has it. It needs no docker. */
export async function findCompose(env: Environment, signal: AbortSignal): Promise<string> {
  const own = env.DOCKER_CONFIG || join(env.HOME || homedir(), '.docker');
  const plugins = [own, ...PLUGIN_ROOTS.map((root) => join(root, 'docker'))].map((dir) => join(dir, 'cli-plugins'));
  for (const PATH of [env.PATH, plugins.join(':')]) {
    const program = findProgram('docker-compose', { PATH });
    if (!program) continue;
    const { stdout } = await runOnHost([program, 'version'], { env, signal });
    // Version 1 calls itself docker-compose, and cannot print JSON.
    if (stdout.startsWith('Docker Compose')) return realPathOf(program) ?? program;
  }
  throw new StepFailure(
    'A Compose file needs Docker Compose 2 or later, which also works with podman. Install the `docker compose` plugin, or put `docker-compose` on PATH.',
  );
}

interface ComposeFile {
  program: string;
  /** Absolute. */
  path: string;
  /** The repository's files. */
  root: string;
  variables: Record<string, string>;
}

/**
 * What the file comes to, with its `include`, `extends`, `env_file` and variables worked in. Those can name any path or
 * URL, so Compose reads them in the sandbox, with no network and no variable but the service's own.
 */
export async function resolveCompose(
  { program, path, root, variables }: ComposeFile,
  { shell, isIsolated, signal }: { shell: Shell; isIsolated: boolean; signal: AbortSignal },
): Promise<unknown> {
  const given = Object.entries({ HOME: join(shell.scratchDir, 'home'), PWD: root, ...variables });
  const argv = ['/usr/bin/env', '-i', ...given.map(([name, value]) => `${name}=${value}`), program];
  const result = await shell.exec([...argv, '--project-name=services', `--file=${path}`, 'config', '--format=json'], {
    network: !isIsolated,
    readable: [program, root],
    signal,
  });
  const json = outputOf({ ...result, stderr: result.stderr.replaceAll(`${root}/`, '') }, 'Reading the Compose file');
  return parseJson(json);
}

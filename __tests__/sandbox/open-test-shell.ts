import { homedir } from 'node:os';
import { join } from 'node:path';
import { chooseIsolation } from '../../src/sandbox/isolation/choose-isolation.js';
import { cleanEnv, tempDir } from '../support/temp-dir.js';

export const signal = new AbortController().signal;
export const TOOLS_OF = { none: [], bubblewrap: ['bwrap'] };

/** This machine's toolchains, and none of its other variables. */
export function toolchainEnv() {
  const { RUSTUP_HOME, PYENV_ROOT } = process.env;
  return cleanEnv({ HOME: homedir(), RUSTUP_HOME, PYENV_ROOT });
}

/** `sh` runs a bash script in the shell. */
export async function openTestShell(kind, { runnerEnv = cleanEnv(), ...setup }: any = {}) {
  const isolation = await chooseIsolation(kind, runnerEnv, signal);
  const folders = { workspace: tempDir(), buildDir: join(tempDir(), 'build'), scratchDir: tempDir() };
  const shell = await isolation.shell({ ...folders, readable: [], env: {}, ...setup });
  return {
    ...shell,
    exec: (argv, options) => shell.exec(argv, options),
    sh: (script, options = {}) => shell.exec(['bash', '-c', script], { signal, ...options }),
  };
}

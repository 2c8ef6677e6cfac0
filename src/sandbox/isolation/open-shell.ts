import { mkdir, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Environment, UserError, codeOf, findProgram, pathFolders } from '../../system/index.js';
import { resolveInside } from '../paths.js';
import type { ExecOptions, ExecResult, Shell, ShellSetup } from '../shell.js';
import { StepFailure } from '../step-failure.js';
import { basicVariables } from '../variables.js';
import { toolchainRoots } from './toolchains.js';
import { type Watched, withinLimits } from './within-limits.js';

/** What any isolation needs to know of this machine. */
export interface HostInfo {
  bash: string;
  /** The runner's PATH. */
  tools: string;
  /** The scrubbed environment. */
  basics: Record<string, string>;
}

export function describeHost(env: Environment): HostInfo {
  if (process.platform === 'win32') throw new UserError('drive needs Linux or macOS. On Windows, run it in WSL 2.');
  const bash = findProgram('bash', env);
  if (!bash) throw new UserError('Steps run with bash, which is not on PATH. Install it.');
  const basics = { ...basicVariables(env), ...toolchainRoots(env).variables };
  return { bash, tools: `${pathFolders(env).join(':')}:/usr/bin:/bin`, basics };
}

/** `cwd` is absolute, and `env` is the whole environment. */
export type Launch = (
  argv: readonly string[],
  options: ExecOptions & Watched & { cwd: string; env: Readonly<Record<string, string>> },
) => Promise<ExecResult>;

/** In a file and not in variables, so that a step's own `git config user.name` wins. */
const GIT_CONFIG = '[user]\n\tname = review-swarm\n\temail = review-swarm@localhost\n';

/** What every kind of isolation shares: the private folders, the environment, and the checks on a command. */
export async function openShell(setup: ShellSetup, basics: Record<string, string>, launch: Launch): Promise<Shell> {
  const { workspace, buildDir, scratchDir, tempDir = join(scratchDir, 'tmp') } = setup;
  const folders = { HOME: join(scratchDir, 'home'), TMPDIR: tempDir, BUILD_DIR: buildDir };
  await Promise.all([workspace, buildDir, scratchDir].map((folder) => mkdir(folder, { recursive: true })));
  // A resumed run finds these as a step left them, so the runner writes only into a home that it has just made.
  if (await makeNew(folders.HOME)) await writeFile(join(folders.HOME, '.gitconfig'), GIT_CONFIG, { flag: 'wx' });
  await makeNew(folders.TMPDIR);

  async function exec(argv: readonly string[], options: ExecOptions): Promise<ExecResult> {
    const env = { FIXED_BUILD_DIR: buildDir, ...basics, ...folders, ...setup.env, ...options.env };
    const broken = Object.entries(env).find(([name, value]) => !/^[^=\0]+$/.test(name) || value.includes('\0'));
    if (broken) throw new StepFailure(`The variable ${JSON.stringify(broken[0])} has a bad name or a NUL character.`);
    if (argv.some((word) => word.includes('\0'))) throw new StepFailure('A command cannot hold a NUL character.');
    const placed = { ...options, env, cwd: await folderIn(workspace, options.cwd ?? '.') };
    if (!options.limited) return launch(argv, placed);
    return withinLimits(setup, options, (watched) => launch(argv, { ...placed, ...watched }));
  }

  return { workspace, buildDir, scratchDir, exec };
}

async function makeNew(folder: string): Promise<boolean> {
  try {
    await mkdir(folder, { mode: 0o700 });
    return true;
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false;
    throw error;
  }
}

async function folderIn(workspace: string, cwd: string): Promise<string> {
  const folder = await resolveInside(workspace, cwd);
  if ((await stat(folder).catch(() => null))?.isDirectory()) return folder;
  throw new StepFailure(`The workspace has no folder "${cwd}" to run in. Correct \`cwd\`, or make the folder first.`);
}

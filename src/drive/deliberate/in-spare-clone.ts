import { mkdir, mkdtemp } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { openSourceRepository } from '../../git/work/source-repository.js';
import { openWorkStore } from '../../git/work/work-store.js';
import { chooseIsolation } from '../../sandbox/isolation/choose-isolation.js';
import { removeFolder } from '../../sandbox/remove-folder.js';
import type { Shell } from '../../sandbox/shell.js';
import { StepFailure } from '../../sandbox/step-failure.js';
import { resolveVariables } from '../../sandbox/variables.js';
import { Workspace } from '../../sandbox/workspace.js';
import type { ActiveRun } from '../run/run.js';
import type { StepSandbox } from '../workspace/step-sandbox.js';

/**
 * Gives `use` a sandbox with a copy of the step's files, and then removes it. Undoing changes in the step's own would
 * miss ignored files and `$BUILD_DIR`, and in a shared workspace would undo other steps' work.
 */
export async function inSpareClone<Result>(
  { run, sandbox, start, signal }: { run: ActiveRun; sandbox: StepSandbox; start: string; signal: AbortSignal },
  use: (shell: Shell) => Promise<Result>,
): Promise<Result> {
  const { clone, env } = run.project;
  const settings = run.workflow.sandbox;
  const isolation = await chooseIsolation(settings.isolation, env, signal);
  if (isolation.lacking) throw new StepFailure(`An agent does not run without isolation. ${isolation.lacking}`);
  // Among the run's own folders, which are removed even after a kill.
  const dir = await mkdtemp(join(dirname(sandbox.scratchDir), 'spare-'));
  try {
    const source = await openSourceRepository(clone, join(dir, 'template'));
    const workspace = new Workspace(await openWorkStore(clone, join(dir, 'git')), join(dir, 'clone'));
    await workspace.create(source, start, await sandbox.snapshot('deliberation'));
    const scratchDir = join(dir, 'scratch');
    await mkdir(scratchDir, { mode: 0o700 });
    const shell = await isolation.shell({
      workspace: workspace.root,
      buildDir: workspace.buildDir,
      scratchDir,
      readable: [...source.objectDirs, ...settings.readable],
      env: resolveVariables(settings.env, env),
    });
    return await use(shell);
  } finally {
    await removeFolder(dir, env);
  }
}

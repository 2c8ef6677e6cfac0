import { dirname } from 'node:path';
import { openTestSuite } from '../../../src/sandbox/tests/test-suite.js';
import { repositoryOf } from '../../support/read-change.js';
import { createRepo } from '../../support/repo.js';
import { openTestShell, signal, toolchainEnv } from '../open-test-shell.js';

export const scripts = (all) => ({ 'package.json': JSON.stringify({ scripts: all }) });

/** A project of these files. Programs in its `bin` folder come first on PATH. */
export async function openSuite(files, test, only: string | null = null) {
  const repo = createRepo(files);
  const suite = await openTestSuite(await repositoryOf(repo), repo.idOf('HEAD'), { test, only });
  async function run(command = test, options = {}) {
    const runnerEnv = toolchainEnv();
    const env = { PATH: `${repo.dir}/bin:${dirname(process.execPath)}:${runnerEnv.PATH}` };
    const shell = await openTestShell('none', { workspace: repo.dir, runnerEnv, env });
    const result = await suite.run(shell, command, { signal, log: () => undefined, ...options });
    const statuses = result.tests && Object.fromEntries(result.tests.map(({ name, status }) => [name, status]));
    return { ...result, statuses, test: (name) => result.tests?.find((each) => each.name === name) };
  }
  const testFilesAmong = (paths) => paths.filter((path) => suite.isTestFile(path));
  return { ...suite, run, repo, testFilesAmong };
}

import { type Repository, isTestPath } from '../../git/index.js';
import { type Log, type Shell, bashCommand } from '../shell.js';

export interface TestResult {
  /** The same in every run, whichever files are run with it, and different from every other test's. */
  name: string;
  /** Relative to the repository's root. Null where that cannot be told. */
  file: string | null;
  /** `unloaded` stands for a file or package whose tests could not be compiled or imported. */
  status: 'passed' | 'failed' | 'skipped' | 'unloaded';
  /** The start of what a failure said. Empty for a pass. */
  message: string;
}

export interface TestRun {
  code: number | null;
  /** The end of what it printed, as a person would have seen it. */
  output: string;
  /** Null where the runner does not report test by test. */
  tests: TestResult[] | null;
  /** False when it failed before any test could run, because the code did not compile or load. */
  built: boolean;
}

export interface TestOptions {
  signal: AbortSignal;
  /** Gets the output as it arrives. */
  log: Log;
  /** The runner must not take results from a cache of its own. */
  again?: boolean;
  /** The runner may stop at the first failure. */
  bail?: boolean;
}

/** A project's tests. Its commands are as a person would type them: `run` adds what makes the runner report. */
export interface TestSuite {
  readonly command: string;
  /** Whether the runner can be given this file. A fixture or a helper is not such a file. */
  isTestFile(path: string): boolean;
  /** The command for some test files. Null if it is not known. */
  commandFor(files: readonly string[]): string | null;
  /** Runs any bash command, not only the two above. It rejects as `Shell.exec` does. */
  run(shell: Shell, command: string, options: TestOptions): Promise<TestRun>;
}

/** `only` holds `{files}`. Without it, it is worked out from `test`. */
export async function openTestSuite(
  _repo: Repository,
  _commit: string,
  { test, only }: { test: string; only: string | null },
): Promise<TestSuite> {
  return {
    command: test,
    isTestFile: isTestPath,
    commandFor: (files) =>
      only?.replaceAll('{files}', () => files.map((file) => `'${file.replaceAll("'", "'\\''")}'`).join(' ')) ?? null,
    async run(shell, command, { signal, log }) {
      const { code, stdout, stderr } = await shell.exec(bashCommand(command), { signal, log });
      return { code, output: (stdout + stderr).slice(-20_000), tests: null, built: true };
    },
  };
}

import { type Repository, isSourcePath, isTestPath, readFile, readTree, searchTree } from '../../git/index.js';
import { groupBy, memoise } from '../../system/index.js';
import type { Shell } from '../shell.js';
import { findCalls, findCommands } from './find-calls.js';
import { type TestOptions, type TestRun, runTests } from './run-tests.js';
import type { Sources, TestResult } from './runner.js';
import { quotePath, rawOf } from './shell-words.js';
import { subsetCommand } from './subset-command.js';
import { isSupport } from './test-files.js';

export type { TestOptions, TestRun } from './run-tests.js';
export { type TestResult, UNFINISHED } from './runner.js';

/** A project's tests. Its commands are as a person would type them: `run` adds what makes the runner report. */
export interface TestSuite {
  readonly command: string;
  /** How many known test runners the command starts, and whether nothing follows the last of them. */
  readonly runners: number;
  readonly endsWithRunner: boolean;
  /** Whether the runner can be given this file. A fixture or a helper is not such a file. */
  isTestFile(path: string): boolean;
  /** The command for some test files. Null if it is not known. */
  commandFor(files: readonly string[]): string | null;
  /** A command for each runner, after the first, that has none of these results. A failure before it may have kept it from running. */
  unreached(results: readonly TestResult[]): string[];
  /** Runs any bash command, not only the two above. It rejects as `Shell.exec` does. */
  run(shell: Shell, command: string, options: TestOptions): Promise<TestRun>;
}

/** `only` holds `{files}`. Without it, it is worked out from `test`. */
export async function openTestSuite(
  repo: Repository,
  commit: string,
  { test, only }: { test: string; only: string | null },
): Promise<TestSuite> {
  const sources = await openSources(repo, commit);
  const { calls: own, steps } = await findCommands(test, sources);
  const calls = own.length > 0 ? own : await findCalls(only?.replaceAll('{files}', '') ?? '', sources);
  const parts = await Promise.all(calls.map(async (call) => ({ call, ...(await call.runner.select(call, sources)) })));

  function commandFor(files: readonly string[]): string | null {
    if (files.length === 0) return null;
    if (only !== null) return only.replaceAll('{files}', () => files.map(quotePath).join(' '));
    const partOf = (path: string): (typeof parts)[number] | undefined =>
      parts.find((part) => part.isTestFile(path)) ?? parts.find((part) => part.alsoTakes?.(path));
    const commands = [...groupBy(new Set(files), partOf)].map(([part, paths]) =>
      part ? subsetCommand(part.call, part.argsFor(paths), paths) : null,
    );
    return commands.includes(null) ? null : commands.join(' && ');
  }

  return {
    command: test,
    runners: own.length,
    endsWithRunner: own.at(-1)?.earlier.length === steps.length,
    isTestFile: (path) => (parts.length > 0 ? parts.some((part) => part.isTestFile(path)) : looksLikeTest(path)),
    commandFor,
    unreached: (results) =>
      parts
        .slice(1)
        .filter((part) => !results.some(({ file }) => file !== null && part.isTestFile(file)))
        .flatMap(({ call }) => subsetCommand(call, [rawOf(call.args)], ['.']) ?? []),
    run: (shell, command, options) => runTests(shell, command, sources, options),
  };
}

/** For a runner that is not known. */
function looksLikeTest(path: string): boolean {
  return isTestPath(path) && isSourcePath(path) && !isSupport(path);
}

async function openSources(repo: Repository, commit: string): Promise<Sources> {
  return {
    paths: new Set((await readTree(repo, commit)).keys()),
    read: memoise(async (path: string) => {
      const lines = await readFile(repo, commit, path);
      return typeof lines === 'string' ? '' : lines.join('\n');
    }),
    search: memoise(async (pattern: string) => (await searchTree(repo, commit, { patterns: [pattern] })).matches),
  };
}

import { fileWords, readArguments, scopeOf, splitPaths, without, wordsOf } from '../arguments.js';
import type { Runner } from '../runner.js';
import { scriptTests } from '../test-files.js';
import { nodeHook } from './node-hook.js';

const TAKES_VALUE =
  /^(-[ctw]|--(config|rootDir|roots|env|testEnvironment|preset|projects|reporters|setupFiles\w*|global(Setup|Teardown)|test(Match|Regex|NamePattern|Path(Ignore)?Patterns?)|outputFile|coverage(Directory|Threshold|Reporters|Provider)|collectCoverageFrom))$/;

/** The file is its own reporter. */
const HOOK = String.raw`
module.exports = class {
  onRunStart() { setUnfinished(true); }
  onRunComplete(_, { numFailedTestSuites }) {
    setUnfinished(false);
    if (numFailedTestSuites > 0) endIfStuck(5000);
  }
  onTestResult(_, { testFilePath: file, displayName, testResults, testExecError, failureMessage }) {
    const project = displayName?.name ?? displayName;
    for (const { ancestorTitles, title, status, failureMessages } of testResults) {
      const message = (failureMessages ?? []).join('\n').replace(/\n +at .*/g, '');
      record(file, [project, ...ancestorTitles, title], /^(passed|failed)$/.test(status) ? status : 'skipped', message);
    }
    if (testExecError) {
      const message = failureMessage?.replace(/^.*Test suite failed to run.*/, '') || testExecError;
      record(file, [project], testResults.length > 0 ? 'failed' : 'unloaded', message);
    }
    flush();
  }
};
if (!/\/jest(-cli)?\/bin\/jest\.js$/.test(program)) return;
claim();
const has = (option) => process.argv.some((arg) => arg.split('=')[0] === option);
process.argv = process.argv.filter((arg, i, all) => !/^(-b|--bail(=.*)?)$/.test(/^\d+$/.test(arg) ? all[i - 1] : arg));
setArguments([
  ...(has('--reporters') ? [] : ['--reporters=default']),
  '--reporters=' + __filename,
  BAIL ? '--bail=1' : '--bail=0',
]);
`;

export const jest: Runner = {
  recognise: ([program]) => (program === 'jest' ? 1 : 0),

  async select(use, sources) {
    const { paths, rest } = splitPaths(readArguments(use.args, TAKES_VALUE), use, sources);
    const isInScope = scopeOf(paths, use);
    const isTest = scriptTests(sources, (path) => path.includes('__tests__/'));
    const options = wordsOf(without(rest, /coverage|^--(watch(All)?|testPathPatterns?|runTestsByPath)$/i));
    return {
      isTestFile: (path) => isTest(path) && isInScope(path),
      argsFor: (files) => [[...options, '--coverage=false', '--runTestsByPath', ...fileWords(use, files)]],
    };
  },

  report: async (_use, request) => nodeHook('jest', HOOK, request),
};

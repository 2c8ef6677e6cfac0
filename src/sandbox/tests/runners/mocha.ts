import { folderOf, join } from '../../../system/index.js';
import { fileWords, readArguments, scopeOf, splitPaths, valuesOf, without, wordsOf } from '../arguments.js';
import type { Runner } from '../runner.js';
import { scriptTests } from '../test-files.js';
import { nodeHook } from './node-hook.js';

const TAKES_VALUE =
  /^(-[rRugfOtsjn]|--(require|import|loader|experimental-loader|file|config|package|opts|ignore|exclude|reporter(-options?)?|ui|grep|fgrep|extension|compilers|spec|watch-(files|ignore)|node-option))$/;

const HOOK = String.raw`
if (!/\/mocha\/(bin\/_?mocha|lib\/cli\/cli)(\.c?js)?$/.test(program)) return;
setArguments(BAIL && !process.argv.includes('--bail') ? ['--bail'] : []);
whenEmitted((event, runner) => event === 'start' && runner.suite, (runner) => {
  claim();
  if (!BAIL) goOn(runner.suite);
  // Some suites end the process themselves, in a hook after their last test.
  let left = runner.total;
  setUnfinished(true);
  runner.on('test end', () => --left === 0 && setUnfinished(false)).on('end', () => setUnfinished(false));
  runner.on('end', () => runner.failures > 0 && endIfStuck(500));
  for (const [event, status] of [['pass', 'passed'], ['fail', 'failed'], ['pending', 'skipped']]) {
    runner.on(event, (test, error) => {
      record(test.file ?? test.parent?.file, test.titlePath?.() ?? [test.title], status, error);
      flush();
    });
  }
});

function goOn(suite) {
  suite.bail?.(false);
  suite.suites?.forEach(goOn);
}

// Mocha stops at the first file that does not load, and prints why.
whenEmitted((event) => event === 'pre-require', (suite) => {
  let loading;
  suite.on('pre-require', (_, file) => (loading = file)).on('post-require', () => (loading = undefined));
  process.on('exit', () => {
    if (loading) record(loading, [], 'unloaded');
    flush();
  });
});
`;

export const mocha: Runner = {
  recognise: ([program]) => (program === 'mocha' || program === '_mocha' ? 1 : 0),

  async select(use, sources) {
    const args = readArguments(use.args, TAKES_VALUE);
    const specs = args.map((arg) => (arg.option === '--spec' ? { ...arg, option: null } : arg));
    const { paths, rest } = splitPaths(specs, use, sources);
    const isInScope = scopeOf(paths, use);
    const isRecursive = valuesOf(args, /^--recursive$/).length > 0;
    const folders = paths.length > 0 ? paths : [join(use.cwd, 'test')];
    const isFound = (path: string): boolean =>
      folders.some((each) =>
        isRecursive || each.includes('*') ? scopeOf([each], use)(path) : [path, folderOf(path)].includes(each),
      );
    const setup = valuesOf(args, /^(-r|--require|--file)$/).map((path) => join(use.cwd, path));
    const isSetup = (path: string): boolean => setup.includes(path) || setup.includes(path.replace(/\.\w+$/, ''));
    const isTest = scriptTests(sources, isFound);
    return {
      isTestFile: (path) => isTest(path) && isInScope(path) && !isSetup(path),
      argsFor: (files) => [[...wordsOf(without(rest, /^(--watch|-w)$/)), ...fileWords(use, files)]],
    };
  },

  report: async (_use, request) => nodeHook('mocha', HOOK, request),
};

// node:test, as `node --test`, `tsx --test` and `borp` run it.
import { fileWords, readArguments, scopeOf, splitPaths, without, wordsOf } from '../arguments.js';
import { ENDED_EARLY, type Runner } from '../runner.js';
import { scriptTests } from '../test-files.js';
import { nodeHook } from './node-hook.js';

const TAKES_VALUE =
  /^(-[rCpi]|--(require|import|loader|experimental-loader|conditions|env-file|tsconfig|test-(reporter(-destination)?|(name|skip)-pattern|global-setup|coverage-\w+)|reporter|pattern|ignore|coverage-exclude|lines|branches|functions|statements))$/;
const COVERAGE = /coverage|^--(lines|branches|functions|statements|watch)$/;

/** It listens in the process of each test file, and so leaves the reporters as they are. */
const HOOK = String.raw`
if (!process.env.NODE_TEST_CONTEXT || !program) return;
claim();
const id = require('node:crypto').randomUUID();
record(program, [], 'failed', 'Its process was killed, as happens when it runs out of time.', id);
flush();
let crash, ending, hasRun = false, hasFailed = false, isOver = false;
// How many tests have yet to end, by their depth.
const open = [];
process.on('uncaughtExceptionMonitor', (error) => (crash ??= error));

whenEmitted((event) => /^test:(enqueue|start)$/.test(String(event)), (stream) => {
  stream.on('test:enqueue', ({ nesting }) => (open[nesting] = (open[nesting] ?? 0) + 1));
  stream.on('test:enqueue', () => clearTimeout(ending));
  stream.on('test:plan', ({ nesting }) => (isOver ||= nesting === 0));
  const titles = [];
  stream.on('test:start', ({ name, nesting }) => titles.splice(nesting, Infinity, name));
  const finish = (status) => ({ name, nesting, skip, todo, details }) => {
    const error = details?.error;
    open[nesting]--;
    const isSkipped = skip !== undefined || todo !== undefined;
    hasFailed ||= status === 'failed' && !isSkipped;
    if (hasFailed && nesting === 0 && open[0] === 0) ending = endIfStuck(5000);
    if (details?.type === 'suite' && (!error || error.failureType === 'subtestsFailed')) return;
    hasRun = true;
    record(program, [...titles.slice(0, nesting), name], isSkipped ? 'skipped' : status, error?.cause ?? error);
  };
  stream.on('test:pass', finish('passed')).on('test:fail', finish('failed'));
});

process.on('exit', (given) => {
  const code = process.exitCode ?? given;
  // Some files end the process themselves, with success, at the end of their last test or suite.
  const isCut = !isOver && open.some((count) => count > (code ? 0 : 1));
  const isBroken = isCut || (code && !hasFailed);
  const why = crash ?? (isCut ? '${ENDED_EARLY}' : 'It exited with code ' + code + '.');
  record(program, [], isBroken ? (hasRun || (isCut && !crash) ? 'failed' : 'unloaded') : 'none', why, id);
  flush();
});
`;

export const nodeTest: Runner = {
  recognise: ([program, ...args]) =>
    program === 'borp' || ((program === 'node' || program === 'tsx') && args.includes('--test')) ? 1 : 0,

  async select(use, sources) {
    const isBorp = use.program.some(({ text }) => text.includes('borp'));
    const { paths, rest } = splitPaths(readArguments(use.args, TAKES_VALUE), use, sources);
    const isInScope = scopeOf(paths, use);
    const isTest = scriptTests(sources, (path) => paths.length > 0 || (!isBorp && /(^|\/)test(\/|-[^/]*$)/.test(path)));
    const options = without(isBorp ? without(rest, /^(-[Cpw]|--pattern)$/) : rest, COVERAGE);
    return {
      isTestFile: (path) => isTest(path) && isInScope(path),
      argsFor: (files) => [[...wordsOf(options), ...fileWords(use, files)]],
    };
  },

  report: async (_use, request) => nodeHook('node-test', HOOK, request),
};

import { fileWords, readArguments, scopeOf, splitPaths, without, wordsOf } from '../arguments.js';
import type { Runner } from '../runner.js';
import { mayBeScriptTest, scriptTests } from '../test-files.js';
import { nodeHook } from './node-hook.js';

const TAKES_VALUE =
  /^(-[crt]|--(config|root|dir|project|workspace|exclude|reporter|outputFile\S*|environment|testNamePattern|shard|coverage\.(provider|reporter|include|exclude|reportsDirectory|thresholds\.[a-z]+)))$/;
const MODE = /^(run|watch|dev)$/;

const HOOK = String.raw`
if (!/\/vitest\/vitest\.mjs$/.test(program)) return;
claim();
const has = (option) => process.argv.some((arg) => arg.split('=')[0] === option);
if (/^(watch|dev)$/.test(process.argv[2])) process.argv[2] = 'run';
const mayBail = has('--bail');
process.argv = process.argv.filter((arg, i, all) => !/^--bail(=.*)?$/.test(/^\d+$/.test(arg) ? all[i - 1] : arg));
setArguments([
  ...(has('--reporter') ? [] : ['--reporter=default']),
  '--reporter=' + __dirname + '/vitest-reporter.mjs',
  ...(BAIL || mayBail ? ['--bail=' + Number(BAIL)] : []),
]);

function visit(task, file, titles) {
  const { state, errors = [] } = task.result ?? {};
  const message = errors.map((error) => describe(error)).join('\n');
  if (!task.tasks) return record(file, titles, { pass: 'passed', fail: 'failed' }[state] ?? 'skipped', message);
  for (const child of task.tasks) visit(child, file, [...titles, child.name]);
  if (state === 'fail' && message) record(file, titles, task.filepath && !task.tasks.length ? 'unloaded' : 'failed', message);
}

let isDone = false;
function finish(files = []) {
  if (isDone) return;
  isDone = true;
  for (const file of files) visit(file, file.filepath, [file.projectName, file.meta?.typecheck && 'types']);
  flush();
}

// Vitest has the first of these up to version 3, and the second from version 3.
process[Symbol.for('review-swarm.reporter')] = class {
  onFinished(files) { finish(files); }
  onTestRunEnd(modules) { finish(modules.map((module) => module.task)); }
};
`;

export const vitest: Runner = {
  recognise: ([program, mode = '']) => (program !== 'vitest' || /^(bench|list|init)$/.test(mode) ? 0 : 1),

  async select(use, sources) {
    const args = readArguments(use.args, TAKES_VALUE).filter(
      ({ option, value }) => option !== null || !MODE.test(value),
    );
    const { paths, rest } = splitPaths(args, use, sources);
    const isInScope = scopeOf(paths, use);
    const isTest = scriptTests(sources, () => false);
    const options = wordsOf(without(rest, /coverage|^(--watch|-w|--run)$/));
    return {
      isTestFile: (path) => isTest(path) && /\.(test|spec)\.\w+$/.test(path) && isInScope(path),
      alsoTakes: (path) => mayBeScriptTest(path) && isInScope(path),
      argsFor: (files) => [['run', ...options, '--coverage.enabled=false', ...fileWords(use, files)]],
    };
  },

  async report(_use, request) {
    const { files, preload } = nodeHook('vitest', HOOK, request);
    const reporter = "export default process[Symbol.for('review-swarm.reporter')];\n";
    return { preload, files: { ...files, 'vitest-reporter.mjs': reporter } };
  },
};

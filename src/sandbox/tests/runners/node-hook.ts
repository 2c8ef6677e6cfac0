import {
  ENDED_EARLY,
  MESSAGE_CHARACTERS,
  RESULTS_FILE,
  type ReportRequest,
  type Reporting,
  UNFINISHED,
} from '../runner.js';

/**
 * Has every Node process load `source` first, so that it reaches the runner through any scripts and wrappers. It must do
 * nothing in a process that is not the runner. It can use:
 *
 * - `BAIL`, and `program`, the real path of the process's main file;
 * - `claim()`, once it knows that this is the runner: what the tests then start is left alone;
 * - `setArguments(added)`, which also takes out `--watch`. The tests do not see what it adds;
 * - `whenEmitted(isWanted, use)`, which calls `use` with the first emitter to emit a wanted event;
 * - `setUnfinished(true)` when the tests begin, and `setUnfinished(false)` once they have all run;
 * - `endIfStuck(ms)` once they have, if one failed. It gives its timer;
 * - `record(file, titles, status, error)`. Results are written at `flush()`, and at exit.
 */
export function nodeHook(name: string, source: string, { bail }: ReportRequest): Reporting {
  const preload = `${name}.cjs`;
  return { preload, files: { [preload]: `const BAIL = ${bail};${COMMON}${source}` } };
}

const COMMON = String.raw`
if (!require('node:worker_threads').isMainThread) return;
const { openSync, writeSync, realpathSync } = require('node:fs');
const { EventEmitter } = require('node:events');
const { stringify } = JSON;
let program = '', report, lines = '';
try { program = realpathSync(process.argv[1]); } catch {}

function claim() {
  const own = stringify(__dirname + '/').slice(0, -1);
  const options = (process.env.NODE_OPTIONS ?? '').replace(/ ?--require ("[^"]*")/g, (all, path) => (path.startsWith(own) ? '' : all));
  if (options) process.env.NODE_OPTIONS = options;
  else delete process.env.NODE_OPTIONS;
  if (process.env.PATH) process.env.PATH = process.env.PATH.replace(__dirname + ':', '');
  process.on('exit', flush);
}

let givenArguments;
function setArguments(added) {
  givenArguments = [...process.argv];
  const args = process.argv.splice(2).filter((arg) => !/^--watch(All)?(=true)?$/.test(arg));
  args.splice(args.includes('--') ? args.indexOf('--') : args.length, 0, ...added);
  process.argv.push(...args);
}

function whenEmitted(isWanted, use) {
  const { emit } = EventEmitter.prototype;
  let isWaiting = true;
  EventEmitter.prototype.emit = function watch(event) {
    if (isWaiting && isWanted(event, this)) {
      isWaiting = false;
      if (EventEmitter.prototype.emit === watch) EventEmitter.prototype.emit = emit;
      use(this);
    }
    return emit.apply(this, arguments);
  };
}

function describe(error, depth = 0) {
  try {
    if (typeof error?.message !== 'string') return String(error ?? '');
    const cause = error.cause && depth < 3 ? '\n' + describe(error.cause, depth + 1) : '';
    return (error.name ?? 'Error') + ': ' + error.message + cause;
  } catch {
    return '';
  }
}

function record(file, titles, status, error, id) {
  const name = [file, ...titles].filter(Boolean).join(' > ');
  lines += stringify({ id, name, file, status, message: describe(error).slice(0, ${2 * MESSAGE_CHARACTERS}) }) + '\n';
}

const runId = process.pid + ' ' + Math.random();
function setUnfinished(isUnfinished) {
  // The runner has read its arguments by now, and a test of a command line may read them too.
  if (givenArguments) process.argv = givenArguments;
  record(null, ['${UNFINISHED}'], isUnfinished ? 'failed' : 'none', '${ENDED_EARLY}', runId);
  flush();
}

// A test that fails does not close its server, and the process would wait for that for ever.
const startTimer = setTimeout;
const endIfStuck = (ms) => startTimer(() => process.exit(1), ms).unref();

function flush() {
  try {
    if (lines) writeSync((report ??= openSync(__dirname + '/${RESULTS_FILE}', 'a')), lines);
    lines = '';
  } catch {}
}
`;

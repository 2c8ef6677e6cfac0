// Reads `go test -json`, and gives back the text that `go test` would have printed.
import { objectOf, parseJson } from '../../../system/index.js';
import { OutputTail } from '../../output-tail.js';
import { MESSAGE_CHARACTERS, MOST_RESULTS, type OutputReader, type TestResult } from '../runner.js';

/** The file of a test, or with null of a package's first test. Where that is not known, the package's folder. */
export type GoLayout = (importPath: string, test: string | null) => string | null;

interface Package {
  /** The tests that have started and not ended, with the start of what each printed. */
  running: Map<string, { said: string; isPaused: boolean }>;
  /** What belongs to no test. */
  said: OutputTail;
  /** The message of the last test that failed. */
  failure: string | null;
  hasRun: boolean;
}

const STATUSES: Record<string, TestResult['status']> = { pass: 'passed', fail: 'failed', skip: 'skipped' };
const FRAME = /^=== (RUN|PAUSE|CONT|NAME) /;
const VERDICT = /^\s*--- (PASS|FAIL|SKIP): .*\n/m;
const KEPT_CHARACTERS = 8000;
const MOST_OPEN = 5000;

export function goEventReader(fileOf: GoLayout, isVerbose: boolean): OutputReader {
  const results: TestResult[] = [];
  const packages = new Map<string, Package>();
  /** What the compiler said, by package. */
  const complaints = new Map<string, string>();
  let building = '';
  let hasReported = false;

  function add(path: string, test: string | null, status: TestResult['status'], message: string): void {
    if (results.length > MOST_RESULTS) return;
    const name = test === null ? path : `${path} > ${test}`;
    results.push({ name, file: fileOf(path, test), status, message: message.slice(0, MESSAGE_CHARACTERS) });
  }

  function readPlain(text: string): void {
    const [, header] = /^# (\S+)/.exec(text) ?? [];
    const [, broken] = /^FAIL\s+(\S+) \[(build|setup) failed\]/.exec(text) ?? [];
    if (broken !== undefined) {
      hasReported = true;
      packages.delete(broken);
      add(broken, null, 'unloaded', complaints.get(broken) ?? complaints.get(building) ?? text);
    } else if (header !== undefined) building = header.startsWith('[') ? building : header.replace(/_test$/, '');
    else if (complaints.size < MOST_OPEN && building !== '')
      complaints.set(building, ((complaints.get(building) ?? '') + text).slice(0, MESSAGE_CHARACTERS));
  }

  function readTest(path: string, state: Package, test: string, action: string, text: string): string {
    const own = state.running.get(test) ?? { said: '', isPaused: false };
    if (action === 'run' && state.running.size < MOST_OPEN) state.running.set(test, own);
    if (action === 'pause' || action === 'cont') own.isPaused = action === 'pause';
    if (!FRAME.test(text) && own.said.length < KEPT_CHARACTERS) own.said += text;
    const status = STATUSES[action];
    if (!status) return '';
    state.running.delete(test);
    state.hasRun = true;
    // A test that fails through its subtests says nothing itself.
    if (status === 'failed') state.failure = messageOf(own.said) || (state.failure ?? '');
    add(path, test, status, status === 'failed' ? (state.failure ?? '') : '');
    return status === 'failed' ? (VERDICT.exec(own.said)?.[0] ?? '') + own.said.replace(VERDICT, '') : '';
  }

  /** A panic, a timeout or an exit ends the package while its test is still running. */
  function failPackage(path: string, { running, said, failure, hasRun }: Package): string {
    const unfinished = [...running].filter(([, { isPaused }]) => !isPaused);
    const last = unfinished.map(([, test]) => test.said).join('');
    const message = messageOf(last + said.text);
    for (const [test] of unfinished) add(path, test, 'failed', message);
    if (unfinished.length === 0 && failure === null) add(path, null, hasRun ? 'failed' : 'unloaded', message);
    return last;
  }

  function readEvent(path: string, test: string | null, action: string, text: string): string {
    const state = packages.get(path) ?? {
      running: new Map(),
      said: new OutputTail(KEPT_CHARACTERS),
      failure: null,
      hasRun: false,
    };
    if (packages.size < MOST_OPEN && (action === 'start' || action === 'run' || action === 'output'))
      packages.set(path, state);
    if (test !== null) return readTest(path, state, test, action, text);
    if (/^FAIL\s.* failed\]/.test(text)) readPlain(text);
    if (/^(ok|FAIL|\?) *\t/.test(text)) {
      const isFailed = text.startsWith('FAIL') && packages.has(path);
      packages.delete(path);
      return (isFailed ? failPackage(path, state) + state.said.text : '') + text;
    }
    state.said.add(text);
    return '';
  }

  return {
    rewrites: true,
    read(line) {
      const { Action, Package: path, Test, Output } = objectOf(line.startsWith('{') ? parseJson(line) : null);
      const text = typeof Output === 'string' ? Output : '';
      if (typeof Action !== 'string') return readPlain(`${line}\n`);
      hasReported = true;
      if (Action === 'build-output') readPlain(text);
      if (typeof path !== 'string') return text;
      const shown = readEvent(path, typeof Test === 'string' ? Test : null, Action, text);
      return isVerbose ? text : shown;
    },
    finish: () => (hasReported ? results : null),
  };
}

function messageOf(said: string): string {
  const text = said.replace(VERDICT, '');
  const start = Math.max(0, text.search(/^(panic|fatal error): /m));
  // testify puts the place first, and what is wrong after it.
  const [, assertion] = /^\s+Error: +\t(.*)/m.exec(text) ?? [];
  return `${assertion === undefined || start > 0 ? '' : `${assertion}\n`}${text.slice(start).trim()}`;
}

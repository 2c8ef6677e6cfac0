// From what runners report to results that can be compared between runs.
import { posix } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { clip, objectOf, parseJson } from '../../system/index.js';
import { MESSAGE_CHARACTERS, type TestResult } from './runner.js';

const STATUSES: readonly TestResult['status'][] = ['passed', 'failed', 'skipped', 'unloaded'];

/**
 * Reads the lines that a runner's hook wrote. Each is a result, with an absolute `file`. One with an `id` stands only
 * until another line has that `id`, so that a process can leave word for the case that it is killed.
 */
export function readRecords(): { add: (line: string) => void; results: () => TestResult[] } {
  const results = new Map<unknown, TestResult>();
  let count = 0;
  return {
    add(line) {
      const { id, name, file, status, message } = objectOf(parseJson(line));
      const key = typeof id === 'string' ? id : count++;
      const known = STATUSES.find((each) => each === status);
      results.delete(key);
      if (!known || typeof name !== 'string') return;
      results.set(key, {
        name,
        file: typeof file === 'string' ? file : null,
        status: known,
        message: typeof message === 'string' ? message : '',
      });
    },
    results: () => [...results.values()],
  };
}

/** Takes the sandbox's paths out, and numbers the tests that share a name. `output` explains a silent failure to load. */
export function tidyResults(found: readonly TestResult[], workspace: string, output: string): TestResult[] {
  const printed = /\b\w*Error( \[\w+\])?: .*/s.exec(output)?.[0] ?? '';
  const local = (text: string): string => text.replaceAll(`${workspace}/`, '').replaceAll(workspace, '.');
  const counts = new Map<string, number>();
  const numbered = (name: string): string => {
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return count === 1 ? name : numbered(`${name} (${count})`);
  };
  return found.map(({ name, file, status, message }) => {
    const path = file === null ? null : posix.normalize(local(file));
    const said = message === '' && status === 'unloaded' ? printed : message;
    const isRed = status === 'failed' || status === 'unloaded';
    return {
      name: numbered(local(name)),
      file: path === null || /^(\/|\.\.\/)/.test(path) ? null : path.replace(/^\.$/, ''),
      status,
      message: isRed ? clip(local(stripVTControlCharacters(said)).trim(), MESSAGE_CHARACTERS) : '',
    };
  });
}

const LOAD_FAILURE = new RegExp(
  [
    /^\s*(E +)?(SyntaxError|IndentationError|TabError|ImportError|ModuleNotFoundError)\b(?!.*\bJSON\b)/,
    /^\s*(\w*Error( \[\w+\])?|error): Cannot find (module|package) /,
    /\bException during run:|\bERR_MODULE_NOT_FOUND\b|\bTransform failed with \d+ error/,
    /\berror TS\d+:/,
    /^error: could not compile /,
    /\[(build|setup) failed\]$/,
    /^\S+\.go:\d+:\d+: /,
    /^\S+:\d+(:\d+)?: (fatal )?error: |\bCOMPILATION ERROR\b|\berror CS\d+:/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'm',
);

const SOME_PASSED = /\b[1-9]\d* (tests? )?pass(ed|ing)\b|^ok\s/m;

export function isBuilt(code: number | null, tests: readonly TestResult[] | null, output: string): boolean {
  if (code === 0 || tests?.some(({ status }) => status === 'passed' || status === 'failed')) return true;
  if (tests?.some(({ status }) => status === 'unloaded')) return false;
  const text = stripVTControlCharacters(output);
  return SOME_PASSED.test(text) || !LOAD_FAILURE.test(text);
}

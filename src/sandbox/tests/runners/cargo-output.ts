// Reads what `cargo test` prints: stable Rust has no report for programs.
import { stripVTControlCharacters } from 'node:util';
import { join } from '../../../system/index.js';
import { MESSAGE_CHARACTERS, MOST_RESULTS, type OutputReader, type Sources, type TestResult } from '../runner.js';
import { type CargoTarget, fileOfTest } from './cargo-targets.js';

/** One test program, or the doc tests of one library. */
interface Program {
  /** Null for doc tests, which name their own files. */
  root: string | null;
  folder: string;
  /** By the name that it printed. A test that has only started counts as failed. */
  tests: Map<string, Pick<TestResult, 'status' | 'message'>>;
  hasEnded: boolean;
}

const RUNNING = /^ +Running (?:unittests )?(.+\.rs) \(.*?([^/]+)-[0-9a-f]+(?:\.\w+)?\)$/;
const DOC_TEST = /^(.+?\.\w+) - (.*?) ?\(line (\d+)\)/;

/** `expected` are the targets that the command should run, in Cargo's order: that tells apart those of the same name. */
export function cargoOutputReader(
  { expected, all }: Record<'expected' | 'all', readonly CargoTarget[]>,
  sources: Sources,
): OutputReader {
  const left = [...expected];
  const programs: Program[] = [];
  /** The test whose verdict, and the failure whose text, is being printed. */
  let [started, failure]: ({ status: TestResult['status']; message: string } | undefined)[] = [];
  let [count, isTerse] = [0, false];

  /** Cargo gives a path from the package's folder, and does not name the package. */
  function start(place: string | null, crate: string): void {
    const last = programs.at(-1)?.folder ?? '';
    const isAlike = ({ kind, name, path, folder }: CargoTarget): boolean =>
      name.replaceAll('-', '_') === crate.replaceAll('-', '_') &&
      (place === null ? kind === 'lib' : path === join(folder, place));
    const at = left.findIndex(isAlike);
    const { folder } = (at < 0 ? all.find(isAlike) : left.splice(at, 1)[0]) ?? { folder: last };
    programs.push({ root: place === null ? null : join(folder, place), folder, tests: new Map(), hasEnded: false });
    started = failure = undefined;
  }

  function readTestLine(line: string, program: Program): void {
    const [, name, rest = line] = failure
      ? []
      : (/^test (.+?)(?: - (?:should panic|compile(?: fail)?))? \.\.\. (.*)/.exec(line) ?? []);
    const [, failed] = /^---- (.+) stdout ----$/.exec(line) ?? [];
    const [, overflowed] = /^thread '(.+)'.* has overflowed its stack/.exec(line) ?? [];
    if (name !== undefined && !program.hasEnded) program.tests.set(name, (started = { status: 'failed', message: '' }));
    const [verdict] = /(ok|FAILED|^ignored)(?=$|, )/.exec(rest) ?? [];
    if (started && verdict) {
      started.status = verdict === 'ok' ? 'passed' : verdict === 'ignored' ? 'skipped' : 'failed';
      started = undefined;
    } else if (line.startsWith('test result: ')) [program.hasEnded, failure] = [true, undefined];
    else if (failed !== undefined) failure = program.tests.get(failed);
    else if (overflowed !== undefined) program.tests.set(overflowed, { status: 'failed', message: line });
    else if (line === 'failures:') failure = undefined;
    else if (failure && /^thread '.* panicked at .*:$/.test(line)) failure.message = '';
    else if (failure && failure.message.length < MESSAGE_CHARACTERS && !line.startsWith('note: run with'))
      failure.message += `${line.slice(0, MESSAGE_CHARACTERS)}\n`;
    else if (/^ +process didn't exit successfully/.test(line) && !program.hasEnded) blameCrash(program, line);
    if (name !== undefined) count++;
  }

  return {
    read(coloured) {
      const line = stripVTControlCharacters(coloured);
      const [, place, crate] = RUNNING.exec(line) ?? /^ +Doc-tests ()(\S+)$/.exec(line) ?? [];
      const program = programs.at(-1);
      if (count > MOST_RESULTS || programs.length > 5000) isTerse = true;
      else if (crate !== undefined) start(place || null, crate);
      else if (/^[.iF]+( \d+\/\d+)?$/.test(line) && program?.tests.size === 0 && !program.hasEnded) isTerse = true;
      else if (program) readTestLine(line, program);
    },
    finish: () =>
      isTerse || programs.length === 0 ? null : programs.flatMap((program) => resultsOf(program, sources)),
  };
}

function blameCrash({ tests }: Program, line: string): void {
  const message = `Its program ended early ${/\([^()]*\)$/.exec(line)?.[0] ?? ''}`;
  const failed = [...tests.values()].filter(({ status }) => status === 'failed');
  for (const test of failed) test.message ||= message;
  if (failed.length === 0) tests.set('', { status: 'failed', message });
}

function resultsOf({ root, folder, tests }: Program, sources: Sources): TestResult[] {
  if (root !== null) {
    return [...tests].map(([test, outcome]) => ({
      name: test === '' ? root : `${root} > ${test}`,
      file: fileOfTest(root, test, sources),
      ...outcome,
    }));
  }
  // A doc test's line moves with every edit above it, so the name leaves it out.
  return [...tests]
    .map(([test, outcome]) => ({ outcome, parts: DOC_TEST.exec(test) ?? [test, '', test, '0'] }))
    .sort((a, b) => Number(a.parts[3]) - Number(b.parts[3]))
    .map(({ outcome, parts: [, place = '', item] }) => {
      const file = [place, join(folder, place)].find((path) => sources.paths.has(path)) ?? null;
      return { name: `${file ?? place} > ${item ? `${item} ` : ''}(doc test)`, file, ...outcome };
    });
}

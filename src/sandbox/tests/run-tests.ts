// Runs a command so that the test runners in it report.
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { OutputTail } from '../output-tail.js';
import { type Log, type Shell, bashCommand } from '../shell.js';
import { findCalls } from './find-calls.js';
import { type Reported, reportingScript } from './reporting-script.js';
import { isBuilt, readRecords, tidyResults } from './results.js';
import { MOST_RESULTS, type OutputReader, RESULTS_FILE, type Sources, type TestResult } from './runner.js';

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
  /** Nothing is added to make the runner report, so there is only an exit code. */
  plain?: boolean;
}

const OUTPUT_CHARACTERS = 20_000;
const LINE_CHARACTERS = 100_000;
const REPORT_BYTES = 24 * 1024 * 1024;

export async function runTests(
  shell: Shell,
  command: string,
  sources: Sources,
  options: TestOptions,
): Promise<TestRun> {
  const { signal, log, again = false, bail = false } = options;
  const { workspace, scratchDir } = shell;
  const folder = join(scratchDir, `tests-${randomBytes(6).toString('hex')}`);
  const calls = options.plain ? [] : await findCalls(command, sources);
  const reported: Reported[] = [];
  const readers: OutputReader[] = [];
  for (const call of calls) {
    const uses = calls.filter(({ runner }) => runner === call.runner);
    const reporting = await call.runner.report(call, { folder, uses, again, bail }, sources);
    reported.push({ call, ...reporting });
    if (reporting.reader && uses[0] === call) readers.push(reporting.reader);
  }
  const { script, hasFiles } = reportingScript(command, reported, folder);

  const tail = new OutputTail(OUTPUT_CHARACTERS);
  const output = throughReaders(readers, (text) => {
    tail.add(text);
    log(text);
  });
  const { code } = await shell.exec(bashCommand(script), { signal, log: output.add }).finally(output.end);
  const reports = [
    ...readers.map((reader) => reader.finish()),
    hasFiles ? await takeReport(shell, folder, signal) : null,
  ];
  const found = reports.flatMap((report) => report ?? []);
  const tests = reports.some(Boolean) && found.length <= MOST_RESULTS ? tidyResults(found, workspace, tail.text) : null;
  return { code, output: tail.text, tests, built: isBuilt(code, tests, tail.text) };
}

interface Sink {
  add: Log;
  end: () => void;
}

function throughReaders(readers: readonly OutputReader[], show: Log): Sink {
  const isRewritten = readers.some(({ rewrites }) => rewrites);
  const lines = eachLine((line) => {
    const seen = readers.map((reader) => reader.read(line)).find((text) => text !== undefined) ?? `${line}\n`;
    if (isRewritten && seen !== '') show(seen);
  });
  return {
    add(text) {
      if (!isRewritten) show(text);
      if (readers.length > 0) lines.add(text);
    },
    end: lines.end,
  };
}

/** A line that does not end is passed on in pieces. */
function eachLine(take: (line: string) => void): Sink {
  let rest = '';
  const end = (): void => {
    if (rest !== '') take(rest);
    rest = '';
  };
  return {
    add(text) {
      const lines = (rest + text).split('\n');
      rest = lines.pop() ?? '';
      for (const line of lines) take(line);
      if (rest.length > LINE_CHARACTERS) end();
    },
    end,
  };
}

/** It is read inside the sandbox, since the tests could have left anything in its place. */
async function takeReport(shell: Shell, folder: string, signal: AbortSignal): Promise<TestResult[] | null> {
  const script = `[ -f "$1/$2" ] && [ "$(head -c ${REPORT_BYTES} -- "$1/$2" | wc -c)" -lt ${REPORT_BYTES} ] && head -c ${REPORT_BYTES} -- "$1/$2"
code=$?; rm -rf -- "$1"; exit $code`;
  const records = readRecords();
  const lines = eachLine(records.add);
  const { code } = await shell.exec([...bashCommand(script), 'bash', folder, RESULTS_FILE], {
    signal,
    onStdout: lines.add,
  });
  return code === 0 ? records.results() : null;
}

import { stripVTControlCharacters } from 'node:util';
import { join } from '../../../system/index.js';
import { OutputTail } from '../../output-tail.js';
import { readArguments, relativeTo, scopeOf, splitPaths, without, wordsOf } from '../arguments.js';
import { MESSAGE_CHARACTERS, MOST_RESULTS, type OutputReader, type Runner, type TestResult } from '../runner.js';
import { quoteWord } from '../shell-words.js';
import { scriptTests } from '../test-files.js';

const TAKES_VALUE =
  /^(-[rtc]|--(preload|require|config|env-file|tsconfig-override|jsx-\S+|test-name-pattern|reporter(-outfile)?|coverage-(dir|reporter)))$/;
const STATUSES: Record<string, TestResult['status']> = {
  pass: 'passed',
  fail: 'failed',
  skip: 'skipped',
  todo: 'skipped',
};

export const bunTest: Runner = {
  recognise: ([program, verb]) => (program === 'bun' && verb === 'test' ? 2 : 0),

  async select(use, sources) {
    const { paths, rest } = splitPaths(readArguments(use.args, TAKES_VALUE), use, sources);
    const isInScope = scopeOf(paths, use);
    const isTest = scriptTests(sources, () => false);
    const options = wordsOf(without(rest, /^--(coverage|watch)/));
    return {
      isTestFile: (path) => isTest(path) && /[._](test|spec)\.\w+$/.test(path) && isInScope(path),
      // Without `./`, it is a filter on names.
      argsFor: (files) => [[...options, ...files.map((path) => quoteWord(`./${relativeTo(use, path)}`))]],
    };
  },

  report: async ({ cwd }, { bail }) => ({ flags: bail ? ['--bail=1'] : [], reader: outputReader(cwd) }),
};

/** Bun names a file, and then each of its tests after what that test's failure said. */
function outputReader(cwd: string): OutputReader {
  const results: TestResult[] = [];
  let file: string | null = null;
  let said = new OutputTail(4 * MESSAGE_CHARACTERS);
  let [hasStarted, hasRun, rules] = [false, false, -1];

  function add(title: string | null, status: TestResult['status']): void {
    const start = Math.max(0, said.text.search(/^(error|\w*Error): /m));
    const message = said.text.slice(start, start + MESSAGE_CHARACTERS);
    if (results.length <= MOST_RESULTS)
      results.push({ name: [file, title ?? []].flat().join(' > '), file, status, message });
    said = new OutputTail(said.characters);
  }

  return {
    read(coloured) {
      const line = stripVTControlCharacters(coloured);
      const [, path] = /^(?:::group::)?(\S.*\.[cm]?[jt]sx?):$/.exec(line) ?? [];
      const [, verdict = '', title = ''] = /^\((pass|fail|skip|todo)\) (.*?)( \[[\d.]+m?s\])?$/.exec(line) ?? [];
      const status = STATUSES[verdict];
      if (line.startsWith('bun test v')) hasStarted = true;
      // The summary names some tests again.
      else if (/^\d+ tests? (failed|skipped|todo):$|^Ran \d+ tests? across/.test(line)) file = null;
      else if (hasStarted && path !== undefined)
        [file, hasRun, said] = [join(cwd, path), false, new OutputTail(said.characters)];
      else if (file === null) return;
      else if (status) {
        hasRun = true;
        add(title, status);
      } else if (line.startsWith('# Unhandled error between tests')) rules = 0;
      else if (rules >= 0 && /^-{20,}$/.test(line)) {
        if (++rules < 2) return;
        rules = -1;
        add(null, hasRun ? 'failed' : 'unloaded');
      } else said.add(`${line}\n`);
    },
    finish: () => (results.length > 0 ? results : null),
  };
}

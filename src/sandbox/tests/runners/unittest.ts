import { folderOf, join, nameOf } from '../../../system/index.js';
import {
  fileWords,
  isUnder,
  matchPlainGlobs,
  readArguments,
  relativeTo,
  valuesOf,
  without,
  wordsOf,
} from '../arguments.js';
import type { Runner } from '../runner.js';
import { quotePath, quoteWord } from '../shell-words.js';
import { isTestData } from '../test-files.js';
import { pythonHook } from './python-hook.js';

const TAKES_VALUE = /^(-[sptk]|--(start-directory|pattern|top-level-directory|durations))$/;

const HOOK = String.raw`
import unittest
plain_run = unittest.TextTestRunner.run

def run(runner, tests):
    unittest.TextTestRunner.run = plain_run
    claim()
    runner.failfast = BAIL
    runner.resultclass = type("Result", (Reporter, runner.resultclass), {})
    set_unfinished(True)
    result = plain_run(runner, tests)
    set_unfinished(False)
    return result
unittest.TextTestRunner.run = run

def file_of(module):
    for folder in sys.path:
        for ending in (".py", "/__init__.py"):
            path = os.path.abspath(os.path.join(folder, module.replace(".", "/") + ending))
            if os.path.isfile(path):
                return path

def record_test(test, status, trace=""):
    name, module = test.id(), type(test).__module__
    if module == "unittest.loader":
        given = [os.path.abspath(arg) for arg in sys.argv[1:] if arg.endswith("/" + test._testMethodName + ".py")]
        file = given[0] if given else file_of(test._testMethodName)
        name, status = file or name, "unloaded" if status == "failed" else status
    elif module == "unittest.suite":
        # A fixture of a class or a module, as in "setUpClass (tests.test_a.A)".
        owner = name.partition("(")[2][:-1]
        file = file_of(owner) or file_of(owner.rpartition(".")[0])
    else:
        file = None if module.startswith(("unittest.", "doctest")) else getattr(sys.modules.get(module), "__file__", None)
        if file and name.startswith(module + "."):
            name = file + "::" + name[len(module) + 1:]
    said = [line for line in trace.rpartition('  File "')[2].splitlines()[1:] if not line.startswith("    ")]
    record(name, file, status, "\n".join(said + [trace]))

class Reporter:
    current = None

    def startTest(self, test):
        self.current, self.outcome = test, ("skipped", "")
        super().startTest(test)

    def stopTest(self, test):
        super().stopTest(test)
        if self.current is test:
            record_test(test, *self.outcome)
        self.current = None

    def note(self, test, status, error=None):
        trace = self._exc_info_to_string(error, test) if error else ""
        if self.current is None:
            record_test(test, status, trace)
        elif self.outcome[0] != "failed":
            self.outcome = status, trace

def noting(method, status):
    def add(self, test, *rest):
        getattr(super(Reporter, self), method)(test, *rest)
        error = rest[-1] if rest and status == "failed" else None
        if error or method != "addSubTest":
            self.note(test, status, error)
    setattr(Reporter, method, add)

noting("addSuccess", "passed")
noting("addSkip", "skipped")
for method in ("addFailure", "addError", "addSubTest", "addUnexpectedSuccess"):
    noting(method, "failed")
`;

export const unittest: Runner = {
  recognise: ([program]) => (program === 'unittest' ? 1 : 0),

  async select(use) {
    const args = readArguments(use.args, TAKES_VALUE);
    const [first, ...plain] = args.flatMap(({ option, value }) => (option === null ? value : []));
    const [givenStart, givenPattern, givenTop] = first === 'discover' ? plain : [];
    const start = valuesOf(args, /^(-s|--start-directory)$/)[0] ?? givenStart ?? '';
    const top = join(use.cwd, valuesOf(args, /^(-t|--top-level-directory)$/)[0] ?? givenTop ?? start);
    const isNamed = matchPlainGlobs([valuesOf(args, /^(-p|--pattern)$/)[0] ?? givenPattern ?? 'test*.py']);
    const options = wordsOf(without(args, /^-[spt]$|-directory$|^--pattern$/).filter(({ option }) => option !== null));
    // Discovery puts its top folder in the module path, and tests may import their neighbours by that.
    const discover = (path: string): string[] => [
      'discover',
      ...options,
      `-s ${quotePath(relativeTo(use, folderOf(path)) || '.')}`,
      `-t ${quotePath(relativeTo(use, top) || '.')}`,
      quoteWord(`-p${nameOf(path)}`),
    ];
    return {
      isTestFile: (path) =>
        path.endsWith('.py') && isNamed(nameOf(path)) && isUnder(path, join(use.cwd, start)) && !isTestData(path),
      argsFor: (files) => (top === use.cwd ? [[...options, ...fileWords(use, files)]] : files.map(discover)),
    };
  },

  report: async (_use, request) => pythonHook('unittest', HOOK, request),
};

import { join } from '../../../system/index.js';
import { fileWords, matchPlainGlobs, readArguments, scopeOf, splitPaths, without, wordsOf } from '../arguments.js';
import type { Runner } from '../runner.js';
import { isTestData } from '../test-files.js';
import { pythonHook } from './python-hook.js';

const TAKES_VALUE =
  /^(-[kmpcoWnr]|--(ignore(-glob)?|deselect|rootdir|confcutdir|basetemp|config-file|junit-?xml|cov-(report|config|fail-under)|cov|ds|log-file|override-ini))$/;
const SETTINGS = ['pytest.toml', 'pytest.ini', '.pytest.ini', 'pyproject.toml', 'tox.ini', 'setup.cfg'];

const PLUGIN = String.raw`
# No variable names the plugin, since a Python that has not loaded it could not find it.
class AddPlugin:
    def find_spec(self, name, path=None, target=None):
        config = sys.modules.get("_pytest.config")
        if hasattr(config, "builtin_plugins") and __name__ not in config.default_plugins:
            config.default_plugins += (__name__,)
finder = AddPlugin()
sys.meta_path.insert(0, finder)
root, open_tests = None, {}

def pytest_configure(config):
    global root
    if root is None:
        root = str(getattr(config, "rootpath", None) or config.rootdir)
        claim()
        sys.meta_path[:] = [each for each in sys.meta_path if each is not finder]
        config.option.continue_on_collection_errors = True
        config.option.maxfail = 1 if BAIL else 0
        config.pluginmanager.register(Reporter())

def record_node(node, status, message):
    path, separator, rest = node.partition("::")
    file = os.path.normpath(os.path.join(root, path))
    record(file + separator + rest, file, status, message)

def message_of(report):
    lines = report.longreprtext.splitlines()
    errors = [line[1:].strip() for line in lines if line.startswith("E ")]
    crash = getattr(getattr(report.longrepr, "reprcrash", None), "message", None)
    first = [crash] if crash else errors[-1:]
    return "\n".join(first + [line for line in errors if line not in first[0]] if first else lines)

class Reporter:
    def pytest_collection_finish(self):
        set_unfinished(True)

    def pytest_sessionfinish(self):
        set_unfinished(False)

    def pytest_collectreport(self, report):
        if report.failed:
            record_node(report.nodeid, "unloaded", message_of(report))
        elif report.skipped:
            record_node(report.nodeid, "skipped", "")

    def pytest_runtest_logreport(self, report):
        status, message = open_tests.pop(report.nodeid, ("skipped", ""))
        if report.failed and status != "failed":
            status, message = "failed", message_of(report)
        elif report.when == "call" and status != "failed":
            status = "passed" if report.passed and not hasattr(report, "wasxfail") else "skipped"
        if report.when in ("setup", "call"):
            open_tests[report.nodeid] = status, message
        else:
            record_node(report.nodeid, status, message)
`;

export const pytest: Runner = {
  recognise: ([program]) => (program === 'pytest' || program === 'py.test' ? 1 : 0),

  async select(use, sources) {
    const settings = await Promise.all(SETTINGS.map((name) => sources.read(join(use.cwd, name))));
    const setting = (key: string): string[] => {
      const pattern = new RegExp(String.raw`^${key}\s*=(.*(\n[ \t]+.*)*)`, 'm');
      const value = settings.map((text) => pattern.exec(text)?.[1]).find(Boolean) ?? '';
      return value.replace(/#.*/g, '').match(/[^\s"',[\]]+/g) ?? [];
    };
    const { paths, rest } = splitPaths(readArguments(use.args, TAKES_VALUE), use, sources);
    const isInScope = scopeOf(paths.length > 0 ? paths : setting('testpaths').map((path) => join(use.cwd, path)), use);
    const names = setting('python_files');
    const isNamed = matchPlainGlobs(
      (names.length > 0 ? names : ['test_*.py', '*_test.py']).map((name) => `**/${name}`),
    );
    const hasCoverage = setting('addopts').some((word) => /^--cov\b/.test(word));
    const isTest = (path: string): boolean =>
      /(?<!(^|\/)(conftest|__init__))\.py$/.test(path) && (isNamed(path) || paths.includes(path)) && !isTestData(path);
    const options = [...wordsOf(without(rest, /^--cov\b/)), ...(hasCoverage ? ['--no-cov'] : [])];
    return {
      isTestFile: (path) => isTest(path) && isInScope(path),
      argsFor: (files) => [[...options, ...fileWords(use, files)]],
    };
  },

  report: async (_use, request) => pythonHook('pytest', PLUGIN, request),
};

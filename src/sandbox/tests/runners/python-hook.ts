import {
  ENDED_EARLY,
  MESSAGE_CHARACTERS,
  RESULTS_FILE,
  type ReportRequest,
  type Reporting,
  UNFINISHED,
} from '../runner.js';

/**
 * Has Python import `source` at its start, as the module `review_swarm_NAME`. Where Python does not look in PYTHONPATH,
 * there is no report and nothing else changes.
 *
 * `source` can use `BAIL`, `record`, and `claim`, which it calls once it knows that this process is the runner: what the
 * tests then start is left alone. It calls `set_unfinished(True)` when the tests begin, and with `False` at their end.
 */
export function pythonHook(name: string, source: string, { folder, bail }: ReportRequest): Reporting {
  const common = `"""PYTEST_DONT_REWRITE"""
import os, sys
BAIL = ${bail ? 'True' : 'False'}
FOLDER = os.path.dirname(__file__)

def claim():
    global record
    from json import dumps
    rest = [each for each in os.environ.pop("PYTHONPATH", "").split(os.pathsep) if each != FOLDER]
    if any(rest):
        os.environ["PYTHONPATH"] = os.pathsep.join(rest)
    # Opened now, and with functions kept now, since tests replace both.
    report, write = os.open(os.path.join(FOLDER, "${RESULTS_FILE}"), os.O_WRONLY | os.O_APPEND | os.O_CREAT), os.write

    def record(name, file, status, message="", id=None):
        try:
            write(report, (dumps(dict(id=id, name=name, file=file, status=status, message=message[:${2 * MESSAGE_CHARACTERS}])) + "\\n").encode())
        except OSError:
            pass

RUN_ID = os.urandom(8).hex()

def set_unfinished(is_unfinished):
    record("${UNFINISHED}", None, "failed" if is_unfinished else "none", "${ENDED_EARLY}", RUN_ID)
`;
  return {
    files: { 'sitecustomize.py': SITE, [`review_swarm_${name}.py`]: common + source },
    searchPath: { variable: 'PYTHONPATH', folder },
  };
}

/** It then gives way to the module of the same name that it hides, if there is one. */
const SITE = `import os, sys
folder = os.path.dirname(__file__)
for name in sorted(os.listdir(folder)):
    if name.startswith("review_swarm_"):
        __import__(name[:-3])
sys.path[:] = [each for each in sys.path if each != folder]
own = sys.modules.pop("sitecustomize")
try:
    import sitecustomize
except ImportError:
    pass
finally:
    sys.modules.setdefault("sitecustomize", own)
`;

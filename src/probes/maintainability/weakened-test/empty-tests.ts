import { isTestPath } from '../../../git/index.js';
import type { Hit } from '../../probe.js';
import { canFail, helperCalls } from './assertions.js';
import type { TestPair, Version } from './pair-tests.js';

/** Words that say that getting to the end is what is tested. */
const SURVIVES =
  /(not|n'?t|no|without|never)[\s_]*(\w+[\s_])?(throw|crash|panic|fail|rais|error|exception|hang|deadlock|block|leak|overflow|reject)|smoke|out of (range|bounds)|used to (crash|panic|hang|throw)|compil|type-?check|\brace\b|@ts-expect-error|\$ExpectType/i;
/** Files that are only compiled, or timed. */
export const TYPE_TEST =
  /\.(test-d|tst|types?\.(test|spec))\.|(^|\/)(types?|typing|type[-_]?(check|test)s?|bench\w*|(compile[-_])?(fail|pass)|tests\/ui)\//;

/** New tests that have no way to fail but a crash. */
export function emptyTests(pairs: readonly TestPair[]): Hit[] {
  return pairs
    .filter(({ now, old }) => old === null && assertsNothing(now))
    .map(({ now }) => ({
      title: 'A new test asserts nothing',
      body: 'It passes whatever the code returns, unless that crashes. Assert on the result. If not crashing is the point, say so in its name or in a comment.',
      path: now.file.path,
      line: now.test.line,
      excused: isScenario(now),
    }));
}

function assertsNothing(version: Version): boolean {
  const { test, lines, file } = version;
  if (!test.body || test.isOff || test.declaresOutcome || TYPE_TEST.test(file.path)) return false;
  // Elsewhere, `test_` is only the start of a name.
  if (file.path.endsWith('.py') && !isTestPath(file.path)) return false;
  if (canFail(test.body.code) || helperCalls(version).length > 0) return false;
  const withPreamble = lines.slice(Math.max(0, test.line - 4), test.endLine);
  return !withPreamble.some((line) => SURVIVES.test(line));
}

/** Several steps, with no sign of a check that was meant to follow, are most often there to show that they run. */
function isScenario({ test, lines }: Version): boolean {
  const steps = test.body?.code.split('\n').filter((text) => /\w/.test(text)) ?? [];
  const endsOnResult = /^\s*((const|let|var) )?[a-zA-Z]\w* :?= /.test(steps.at(-1) ?? '');
  const forgetsAssert = steps.some((text) => /^\s*[\w.]+(\(.*\))? ===? /.test(text));
  const comments = lines.slice(test.line - 1, test.endLine).filter((text) => /^\s*(\/\/|#)/.test(text));
  return (
    steps.length > 1 && !endsOnResult && !forgetsAssert && !comments.some((text) => /^\W*(assert|expect\()/.test(text))
  );
}

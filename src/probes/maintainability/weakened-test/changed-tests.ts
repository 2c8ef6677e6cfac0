import type { Change, ChangedFile } from '../../../git/index.js';
import type { Hit } from '../../probe.js';
import { isRevert } from '../stated-intent.js';
import { unreplacedTests } from './deleted-tests.js';
import { loosenedAssertions } from './loosened-assertions.js';
import { lostAssertions } from './lost-assertions.js';
import { type TestPair, type Version, pairTests } from './pair-tests.js';
import { readTestFiles } from './read-test-files.js';

export interface ChangedTest {
  file: ChangedFile;
  /** As it was called at the base, unless it is new. */
  name: string;
  line: number;
  side: 'head' | 'base';
  how: 'added' | 'edited' | 'deleted' | 'skipped' | 'loosened';
}

/** What a change does to each test that it touches, for the rules that run them. A revert drops no test. */
export async function changedTests(change: Change): Promise<ChangedTest[]> {
  const pairing = pairTests(await readTestFiles(change, () => undefined));
  const weakenings = [
    ...lostAssertions(pairing, { change, isSeverityNamed: true }),
    ...loosenedAssertions(pairing.pairs, change),
  ];
  const { commented, deleted } = await unreplacedTests(pairing, change);
  const kept = pairing.pairs.flatMap((pair): ChangedTest[] => {
    const { now, old } = pair;
    const how = fateOf(pair, weakenings);
    return how === null
      ? []
      : [{ file: now.file, name: (old ?? now).test.name, line: now.test.line, side: 'head', how }];
  });
  const gone = [...commented, ...deleted].map(({ file, test }): ChangedTest => ({
    file,
    name: test.name,
    line: test.line,
    side: 'base',
    how: 'deleted',
  }));
  return isRevert(change) ? kept.filter(({ how }) => how === 'added' || how === 'edited') : [...kept, ...gone];
}

function fateOf({ now, old }: TestPair, weakenings: readonly Hit[]): ChangedTest['how'] | null {
  if (now.test.body === null) return null;
  if (old === null) return 'added';
  if (now.test.isOff && !old.test.isOff) return 'skipped';
  if (now.text === old.text) return null;
  return weakenings.some((hit) => holds(hit.side === 'base' ? old : now, hit)) ? 'loosened' : 'edited';
}

function holds({ file, test }: Version, { path, line }: Hit): boolean {
  return path === file.path && line !== null && line >= test.line && line <= test.endLine;
}

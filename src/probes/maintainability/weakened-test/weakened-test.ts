import { listSome } from '../../../system/index.js';
import { byScope } from '../../hits.js';
import type { Hit, Probe } from '../../probe.js';
import { noticeNoGrammar, noticeUnparsed } from '../../unchecked.js';
import { deletedTests } from './deleted-tests.js';
import { emptyTests } from './empty-tests.js';
import { loosenedAssertions } from './loosened-assertions.js';
import { lostAssertions } from './lost-assertions.js';
import { newMarks } from './new-marks.js';
import { onlyWeakened } from './only-weakened.js';
import { pairTests } from './pair-tests.js';
import { readTestFiles } from './read-test-files.js';

const MOST_HITS = 3;

export const weakenedTest: Probe = {
  rule: 'maintainability/weakened-test',
  severity: 'concern',
  summary: 'A test is deleted, commented out, skipped or focused, checks less, or is new and asserts nothing.',
  async run(context) {
    noticeNoGrammar(context, 'maintainability');
    const { change, isSeverityNamed } = context;
    const pairing = pairTests(await readTestFiles(change, (file) => noticeUnparsed(context, file)));
    const { pairs } = pairing;
    const core = onlyWeakened(pairing, change);
    const isMinor = (path: string | null): boolean => !isSeverityNamed && !core.has(path ?? '');
    const lower = (hit: Hit): Hit => (isMinor(hit.path) ? { ...hit, excused: true } : hit);
    const lost = lostAssertions(pairing, change, isSeverityNamed).map(lower);
    const kinds = [
      newMarks(pairs, 'only', change),
      newMarks(pairs, 'skip', change).map(lower),
      await deletedTests(pairing, change, isMinor),
      lost,
      loosenedAssertions(pairs, change)
        .filter(({ path }) => !lost.some((hit) => hit.path === path && !hit.excused))
        .map(lower),
      emptyTests(pairs).map(lower),
    ];
    return kinds
      .flatMap((hits) => byScope(context, hits, ({ path }) => path))
      .flatMap((hits) =>
        [false, true].flatMap((excused) => fold(hits.filter((hit) => (hit.excused ?? false) === excused))),
      );
  },
};

/** One hit for each of the first few files; it lists the other places. */
function fold(hits: readonly Hit[]): Hit[] {
  const shown: { hit: Hit; rest: string[] }[] = [];
  for (const hit of hits) {
    const host = shown.find((each) => each.hit.path === hit.path) ?? shown[MOST_HITS - 1];
    if (host) host.rest.push(host.hit.path === hit.path ? `line ${hit.line}` : `${hit.path}:${hit.line}`);
    else shown.push({ hit, rest: [] });
  }
  return shown.map(({ hit, rest }) =>
    rest.length > 0 ? { ...hit, body: `${hit.body}\n\nAlso at ${listSome(rest, 10)}.` } : hit,
  );
}

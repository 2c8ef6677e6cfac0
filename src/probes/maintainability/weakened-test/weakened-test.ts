import { listSome } from '../../../system/index.js';
import type { Hit, Probe } from '../../probe.js';
import { noticeNoGrammar, noticeUnparsed } from '../../unchecked.js';
import { deletedTests } from './deleted-tests.js';
import { emptyTests } from './empty-tests.js';
import { loosenedAssertions } from './loosened-assertions.js';
import { lostAssertions } from './lost-assertions.js';
import { newMarks } from './new-marks.js';
import { pairTests } from './pair-tests.js';
import { readTestFiles } from './read-test-files.js';

const MOST_HITS = 3;

export const weakenedTest: Probe = {
  rule: 'maintainability/weakened-test',
  severity: 'concern',
  summary: 'A test is deleted, commented out, skipped or focused, checks less, or is new and asserts nothing.',
  async run(context) {
    noticeNoGrammar(context, 'maintainability');
    const pairing = pairTests(await readTestFiles(context.change, (file) => noticeUnparsed(context, file)));
    const { pairs } = pairing;
    const lost = lostAssertions(pairing, context);
    const kinds = [
      newMarks(pairs, 'only', context.change),
      newMarks(pairs, 'skip', context.change),
      await deletedTests(pairing, context.change),
      lost,
      loosenedAssertions(pairs, context.change).filter(
        ({ path }) => !lost.some((hit) => hit.path === path && !hit.excused),
      ),
      emptyTests(pairs),
    ];
    return kinds.flatMap((hits) =>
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

// What `--prove` finds in real merged work with no model, and what it costs. --out keeps the reports, for judging.
// It installs each project's dependencies, so it needs the package registries.
//   node bench/run.mjs prove [--last N] [--out DIR] CLONE...
import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { type Range, isSourcePath, isTestPath, listChanges, rangeOfMerged } from '../src/git/index.js';
import { review } from '../src/library/review.js';
import { isProofRule } from '../src/probes/proof-rules.js';
import { openReplay } from '../src/review/replay.js';
import type { LensResult } from '../src/review/report.js';
import { median } from './support/median.js';
import { inSeconds, inTimes, judge, printHead, printMachine, printRow } from './support/print.js';
import { countOf, runBenchmark } from './support/run-benchmark.js';

const MOST_RUNS = 3;
/** How far back to look for changes to the source. */
const SEARCHED = 1000;
const NOT_PRODUCT = /(^|\/)(docs?|examples?|benchmarks?|scripts)\//;

const { values, positionals } = parseArgs({
  options: { last: { type: 'string', default: '25' }, out: { type: 'string' } },
  allowPositionals: true,
});

/** The last merged changes that edit the product's own source, newest first. */
async function sourceChanges(cwd: string, signal: AbortSignal): Promise<Range[]> {
  const { repo, commits } = await openReplay({ last: SEARCHED }, { cwd, startDir: cwd, env: process.env, signal });
  const ranges: Range[] = [];
  for (const commit of commits.toReversed()) {
    const range = await rangeOfMerged(repo, commit);
    const paths = (await listChanges(repo, range.base, range.head)).map(({ path }) => path);
    if (paths.some((path) => isSourcePath(path) && !isTestPath(path) && !NOT_PRODUCT.test(path))) ranges.push(range);
    if (ranges.length === countOf('last', values.last)) break;
  }
  return ranges;
}

function printResults(name: string, results: readonly LensResult[]): void {
  const found = results.flatMap(({ findings }) => findings).filter(({ rule }) => isProofRule(rule));
  const counts = ['blocker', 'concern', 'note'].map(
    (wanted) => found.filter(({ severity }) => severity === wanted).length,
  );
  const ran = results.flatMap(({ tests, durationMs }) => (tests ? { ...tests, durationMs } : []));
  const cost = median(ran.map(({ testsMs, suiteMs }) => testsMs / suiteMs));
  printRow(
    name,
    results.length,
    results.filter(({ error }) => error !== null).length,
    ...counts,
    inSeconds(median(ran.map(({ suiteMs }) => suiteMs / 1000))),
    `${inTimes(cost)}, ${judge(cost <= MOST_RUNS)}`,
    inTimes(median(ran.map(({ durationMs, suiteMs }) => durationMs / suiteMs))),
  );
}

await runBenchmark(async ({ signal }) => {
  if (positionals.length === 0) throw new Error('Name at least one clone.');
  printMachine();
  printHead(
    'Clone',
    'Changes',
    'Errors',
    'Blockers',
    'Concerns',
    'Notes',
    'One suite',
    'All test runs',
    'Whole review',
  );
  for (const clone of positionals) {
    const cwd = resolve(clone);
    const results: LensResult[] = [];
    const ranges = await sourceChanges(cwd, signal);
    for (const { base, head } of ranges) {
      const report = await review({
        cwd,
        base,
        head,
        lenses: ['maintainability'],
        models: ['none'],
        prove: true,
        signal,
      });
      results.push(...report.lenses);
      if (values.out === undefined) continue;
      mkdirSync(values.out, { recursive: true });
      writeFileSync(join(values.out, `${basename(cwd)}-${head.slice(0, 8)}.json`), JSON.stringify(report));
    }
    printResults(`${basename(cwd)} at ${ranges[0]?.head.slice(0, 8)}`, results);
  }
});

// Shows where the main thread's time goes in the reviews that the peers benchmark times.
//   node bench/run.mjs profile CLONE [--commit SHA] [--rounds N]
import { readFileSync } from 'node:fs';
import type { Profiler } from 'node:inspector';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { UserError } from '../src/system/errors.js';
import { DEFAULT_COMMIT, copyChange } from './peers/copy-change.js';
import { checkOut } from './peers/race.js';
import { buildCli } from './support/build-cli.js';
import { printHead, printMachine, printRow } from './support/print.js';
import { reviewSwarm } from './support/review-swarm.js';
import { countOf, runBenchmark } from './support/run-benchmark.js';
import { runContender } from './support/run-contender.js';

const USAGE = 'Usage: node bench/run.mjs profile CLONE [--commit SHA] [--rounds N]';
/** A sample counts for the first part that fits a frame of its stack. */
const PARTS: [string, RegExp][] = [
  ['Parsing code and walking its trees', /^wasm:|\/web-tree-sitter-|^node:zlib/],
  ['Loading JavaScript', /^node:internal\/(modules|bootstrap)\//],
  ['Starting git processes', /^node:child_process/],
  ['Collecting garbage', /^\(garbage collector\)$/],
  ['Waiting for git or the model', /^\(idle\)$/],
  ['All other JavaScript', /^/],
];

/** The share of the samples in each part. */
function sharesOf({ nodes, samples = [] }: Profiler.Profile): number[] {
  const partOf = new Map<number, number>();
  // A node comes before its children.
  for (const { id, callFrame, children = [] } of nodes) {
    const own = PARTS.findIndex(([, pattern]) => pattern.test(callFrame.url || callFrame.functionName));
    const part = Math.min(own, partOf.get(id) ?? own);
    for (const each of [id, ...children]) partOf.set(each, part);
  }
  return PARTS.map((_, part) => samples.filter((id) => partOf.get(id) === part).length / samples.length);
}

await runBenchmark(async (scratch) => {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { commit: { type: 'string', default: DEFAULT_COMMIT }, rounds: { type: 'string', default: '7' } },
  });
  const [clone, extra] = positionals;
  if (clone === undefined || extra !== undefined) throw new UserError(USAGE);
  const rounds = countOf('rounds', values.rounds);
  const place = checkOut(scratch, copyChange(scratch, resolve(clone), values.commit), 'ours');
  const cli = buildCli('profile').toSpliced(1, 0, '--cpu-prof', `--cpu-prof-dir=${scratch.dir}`, '--cpu-prof-name=cpu');

  const columns: number[][][] = [];
  for (const provider of ['none', 'anthropic']) {
    const runs: number[][] = [];
    for (let round = 0; round < rounds; round++) {
      await runContender(scratch, reviewSwarm(cli, { provider }), place);
      runs.push(sharesOf(JSON.parse(readFileSync(join(scratch.dir, 'cpu'), 'utf8'))));
    }
    columns.push(runs);
  }
  console.log(`No cache, mean of ${rounds}`);
  printMachine();
  printHead('The main thread is', 'Probes only', 'Three lenses');
  for (const [part, [name]] of PARTS.entries()) {
    const means = columns.map((runs) => runs.reduce((sum, shares) => sum + (shares[part] ?? 0), 0) / rounds);
    printRow(name, ...means.map((share) => `${Math.round(share * 100)}%`));
  }
});

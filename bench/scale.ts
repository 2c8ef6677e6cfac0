// Measures what ten times the changed files, the tree or the history costs a review with no cache.
//   node bench/run.mjs scale [--rounds N] [--only AXIS,...] [--changed N] [--lenses N] [--tree N] [--history N]
// "Less start-up" takes the cost of reviewing a tiny repository from both sides, to show growth that it would hide.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { buildCli } from './support/build-cli.js';
import { type Size, generateRepository } from './support/generate-repository.js';
import { type Cost, summarise } from './support/measure.js';
import { inMegabytes, inSeconds, inTimes, judge, printHead, printMachine, printRow } from './support/print.js';
import { reviewSwarm } from './support/review-swarm.js';
import { type Scratch, chosen, countOf, runBenchmark } from './support/run-benchmark.js';
import { type Contender, runContender } from './support/run-contender.js';

const FACTOR = 10;
const TINY: Size = { files: 5, changed: 5, commits: 100 };
const allChanged = (n: number): Size => ({ ...TINY, files: n, changed: n });
const AXES: Record<string, { label: string; sizeOf: (n: number) => Size; provider: string }> = {
  changed: { label: 'Changed files', sizeOf: allChanged, provider: 'none' },
  // It has a smaller N of its own, because a model's review of 4,000 such files stops part-way, as an error.
  lenses: { label: 'Changed files', sizeOf: allChanged, provider: 'anthropic' },
  tree: { label: 'Files in the tree', sizeOf: (n) => ({ ...TINY, files: n }), provider: 'none' },
  history: { label: 'Commits', sizeOf: (n) => ({ ...TINY, files: 200, commits: n }), provider: 'none' },
};

/** The cost of reviewing each clone, measured in turns. */
async function inTurns(scratch: Scratch, review: Contender, clones: string[], rounds: number): Promise<Cost[]> {
  const entries = clones.map((clone) => ({ clone, runs: [] as Cost[] }));
  for (let round = 0; round < rounds; round++)
    for (const { clone, runs } of entries)
      runs.push(await runContender(scratch, review, { clone, home: join(scratch.dir, 'home') }));
  return entries.map(({ runs }) => summarise(runs));
}

function printGrowth(names: string[], figures: number[], format: (figure: number) => string): void {
  const [tiny = NaN, small = NaN, large = NaN] = figures;
  // Where start-up is nearly all of the smaller figure, what is left of it is noise.
  const net = small > 1.25 * tiny ? inTimes((large - tiny) / (small - tiny)) : 'too small to tell';
  printRow(...names, ...figures.map(format), inTimes(large / small), net, judge(large <= FACTOR * small));
}

await runBenchmark(async (scratch) => {
  const { values } = parseArgs({
    options: {
      rounds: { type: 'string', default: '3' },
      only: { type: 'string' },
      changed: { type: 'string', default: '400' },
      lenses: { type: 'string', default: '200' },
      tree: { type: 'string', default: '30000' },
      history: { type: 'string', default: '20000' },
    },
  });
  const rounds = countOf('rounds', values.rounds);
  const axes = chosen(AXES, values.only).map(([name, axis]) => {
    return { ...axis, n: countOf(name, values[name as 'changed' | 'lenses' | 'tree' | 'history'], TINY.changed) };
  });
  const cli = buildCli('scale');

  console.log(`No cache, median time and most memory of ${rounds}`);
  printMachine();
  printHead('N', 'Review', 'Cost', 'Start-up', 'N', '10 N', 'Ratio', 'Less start-up', `At most ${FACTOR}×`);
  for (const { label, sizeOf, provider, n } of axes) {
    const clones = [TINY, sizeOf(n), sizeOf(FACTOR * n)].map((size, i) => {
      const clone = join(scratch.dir, `clone${i}`);
      generateRepository(scratch, clone, size);
      return clone;
    });
    const costs = await inTurns(scratch, reviewSwarm(cli, { provider }), clones, rounds);
    const names = [`${label}: ${n.toLocaleString('en')}`, provider === 'none' ? 'Probes only' : 'Instant model'];
    const [times, memories] = [costs.map(({ seconds }) => seconds), costs.map(({ megabytes }) => megabytes)];
    printGrowth([...names, 'Time'], times, inSeconds);
    printGrowth([...names, 'Memory'], memories, inMegabytes);
    for (const clone of clones) rmSync(clone, { recursive: true });
  }
});

// Measures a whole review by the built command line, as a multiple of `git log --format=%H` on the same clone.
//   node bench/run.mjs history-speed [--changes N] [--rev REV] CLONE
// It works in a scratch clone that shares CLONE's objects, and needs GNU time.
import { renameSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { UserError } from '../src/system/errors.js';
import { shortSha } from '../src/system/words.js';
import { buildCli } from './support/build-cli.js';
import { type Cost, lastWords, measure, summarise } from './support/measure.js';
import { median } from './support/median.js';
import { inMegabytes, inSeconds } from './support/print.js';
import { countOf, git, runBenchmark } from './support/run-benchmark.js';

const USAGE = 'Usage: node bench/run.mjs history-speed [--changes N] [--rev REV] CLONE';
/** How many earlier changes fill the cache. */
const WARM_UP = 15;
const KINDS = {
  cold: 'no cache',
  warm: 'a new change, with the cache that earlier ones left',
  again: 'the same change',
};

await runBenchmark(async (scratch) => {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { changes: { type: 'string', default: '21' }, rev: { type: 'string', default: 'HEAD' } },
  });
  const [source] = positionals;
  if (source === undefined) throw new UserError(USAGE);
  const changes = countOf('changes', values.changes);
  const cli = buildCli('history-speed');
  const clone = join(scratch.dir, 'clone.git');

  async function time(command: string[]): Promise<Cost> {
    const run = await measure(scratch, command, { cwd: clone });
    // A review that fails its change is still a whole review.
    if (run.code === 0 || run.code === 1) return run;
    throw new Error(`${command.join(' ')} ended with ${run.code}: ${lastWords(run)}`);
  }

  /** A merged branch is reviewed as it stood before its merge. */
  function review(line: string): Promise<Cost> {
    const [sha = '', base = '', head = sha] = line.split(' ');
    return time([...cli, 'lens', '--model', 'none', '--base', base, '--head', head]);
  }

  git(scratch, 'clone', '--quiet', '--shared', '--bare', resolve(source), clone);
  const listing = ['rev-list', '--first-parent', '--parents', '--min-parents=1', '--reverse', `-n${changes}`];
  const lines = git(scratch, '-C', clone, ...listing, values.rev).split('\n');
  const [cache, aside] = [join(clone, 'review-swarm'), join(scratch.dir, 'cache')];
  await time([...cli, 'replay', '--last', String(WARM_UP), '--base', lines[0]?.split(' ')[1] ?? '']);

  console.log('change    git log    cold    warm   again');
  const rows: Record<'log' | keyof typeof KINDS, Cost>[] = [];
  for (const line of lines) {
    const log = await time(['git', 'log', '--format=%H', values.rev]);
    const [warm, again] = [await review(line), await review(line)];
    renameSync(cache, aside);
    const cold = await review(line);
    rmSync(cache, { recursive: true });
    renameSync(aside, cache);
    const times = [log, cold, warm, again].map(({ seconds }) => inSeconds(seconds).padStart(8));
    console.log(`${shortSha(line)} ${times.join('')}`);
    rows.push({ log, cold, warm, again });
  }

  for (const kind of ['cold', 'warm', 'again'] as const) {
    const ratio = median(rows.map((row) => row[kind].seconds / row.log.seconds));
    const peak = inMegabytes(summarise(rows.map((row) => row[kind])).megabytes);
    console.log(`${kind} (${KINDS[kind]}): median ${ratio.toFixed(2)} times git log; peak memory ${peak}`);
  }
});

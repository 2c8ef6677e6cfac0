// Measures three lenses against one, with a model that takes 5 s a call.
//   node bench/run.mjs lenses [--rounds N] [--only PROVIDER,...] [--first-byte MS,...]
// Of each call's 5 s, --first-byte pass before the response begins, and the rest during its stream.
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { UserError } from '../src/system/errors.js';
import { buildCli } from './support/build-cli.js';
import { generateRepository } from './support/generate-repository.js';
import { summarise } from './support/measure.js';
import { inSeconds, inTimes, judge, printHead, printMachine, printRow } from './support/print.js';
import { API_PROVIDERS, THREE_LENSES, reviewSwarm } from './support/review-swarm.js';
import { chosen, countOf, runBenchmark } from './support/run-benchmark.js';
import { type Trial, runContender } from './support/run-contender.js';

const CALL_MS = 5000;
const TARGET = 1.15;

await runBenchmark(async (scratch) => {
  const { values } = parseArgs({
    options: {
      rounds: { type: 'string', default: '3' },
      only: { type: 'string' },
      'first-byte': { type: 'string', default: `0,500,${CALL_MS}` },
    },
  });
  const rounds = countOf('rounds', values.rounds);
  const providers = chosen(Object.fromEntries(API_PROVIDERS.map((name) => [name, name])), values.only);
  const firstBytes = values['first-byte'].split(',').map((text) => countOf('first-byte', text, 0));
  if (firstBytes.some((ms) => ms > CALL_MS)) throw new UserError(`--first-byte is at most a call's ${CALL_MS} ms.`);

  const cli = buildCli('lenses');
  const place = { clone: join(scratch.dir, 'clone'), home: join(scratch.dir, 'home') };
  generateRepository(scratch, place.clone, { files: 200, changed: 5, commits: 750 });

  console.log(`A change of 5 files, no cache, ${inSeconds(CALL_MS / 1000)} a call, median of ${rounds}`);
  printMachine();
  printHead('Provider', 'First byte after', 'One lens', 'Three lenses', 'Requests', 'Ratio', `At most ${TARGET}×`);
  for (const [provider] of providers) {
    for (const firstByteMs of firstBytes) {
      const run = (lenses: string[]): Promise<Trial> =>
        runContender(scratch, reviewSwarm(cli, { provider, lenses }), place, { firstByteMs, totalMs: CALL_MS });
      const [ones, threes]: [Trial[], Trial[]] = [[], []];
      for (let round = 0; round < rounds; round++) {
        ones.push(await run(THREE_LENSES.slice(0, 1)));
        threes.push(await run(THREE_LENSES));
      }
      const [one, three] = [summarise(ones).seconds, summarise(threes).seconds];
      const requests = `${ones[0]?.requests.length} and ${threes[0]?.requests.length}`;
      const times = [firstByteMs / 1000, one, three].map(inSeconds);
      printRow(provider, ...times, requests, inTimes(three / one), judge(three <= TARGET * one));
    }
  }
});

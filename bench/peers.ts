// Runs review-swarm in turns with other review tools, on one change, against a model that answers at once.
//   node bench/run.mjs peers CLONE [--commit SHA] [--rounds N] [--only PEER,...] [--python PROGRAM]
// The default commit is in anthropics/claude-code-action. It needs Linux, bubblewrap and GNU time, and Python 3.12 for
// PR-Agent. This is each tool's own overhead, and says nothing of review quality.
import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { UserError, messageOf } from '../src/system/errors.js';
import { shortSha } from '../src/system/words.js';
import { DEFAULT_COMMIT, copyChange } from './peers/copy-change.js';
import { installPeer } from './peers/install-peer.js';
import { requireBubblewrap, requireLoopbackOnly, runLoopbackOnly } from './peers/loopback-only.js';
import { PEERS } from './peers/peers.js';
import { printResults } from './peers/print-results.js';
import { type Plan, race } from './peers/race.js';
import { buildCli } from './support/build-cli.js';
import { printMachine } from './support/print.js';
import { type Scratch, chosen, countOf, git, runBenchmark } from './support/run-benchmark.js';

const USAGE = 'Usage: node bench/run.mjs peers CLONE [--commit SHA] [--rounds N] [--only PEER,...] [--python PROGRAM]';

/** Node, git and the system's folders, without whatever else the user has installed. */
function plainPath({ dir, env }: Scratch): string {
  const bin = join(dir, 'bin');
  mkdirSync(bin);
  symlinkSync(process.execPath, join(bin, 'node'));
  symlinkSync(execFileSync('sh', ['-c', 'command -v git'], { env, encoding: 'utf8' }).trim(), join(bin, 'git'));
  return `${bin}:/usr/bin:/bin`;
}

async function measureInside(scratch: Scratch, plan: Plan): Promise<void> {
  requireLoopbackOnly();
  const env = { ...scratch.env, PATH: plainPath(scratch), DO_NOT_TRACK: '1' };
  const results = await race({ ...scratch, env }, plan);
  const sha = shortSha(git(scratch, '-C', plan.source, 'rev-parse', 'pr'));
  const size = git(scratch, '-C', plan.source, 'diff', '--shortstat', 'main...pr');
  console.log(`${sha}: ${size}; median times and most memory of ${plan.rounds}`);
  printMachine();
  printResults(results);
}

await runBenchmark(async (scratch) => {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      commit: { type: 'string', default: DEFAULT_COMMIT },
      rounds: { type: 'string', default: '7' },
      only: { type: 'string' },
      python: { type: 'string', default: 'python3' },
      // How this file calls itself inside the network namespace.
      plan: { type: 'string' },
    },
  });
  if (values.plan) return measureInside(scratch, JSON.parse(values.plan));
  const [clone, extra] = positionals;
  if (clone === undefined || extra !== undefined) throw new UserError(USAGE);
  const [rounds, wanted] = [countOf('rounds', values.rounds), chosen(PEERS, values.only)];
  requireBubblewrap(scratch);

  const source = copyChange(scratch, resolve(clone), values.commit);
  const plan: Plan = { source, cli: buildCli('peers'), rounds, peers: [] };
  for (const [name, peer] of wanted) {
    try {
      plan.peers.push({ name, bin: await installPeer(name, peer, values.python, scratch.signal) });
    } catch (error) {
      scratch.signal.throwIfAborted();
      plan.peers.push({ name, failure: messageOf(error) });
    }
  }
  const self = [process.execPath, fileURLToPath(import.meta.url)];
  process.exitCode = await runLoopbackOnly(scratch, [...self, '--plan', JSON.stringify(plan)]);
});

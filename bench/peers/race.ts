import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../src/system/errors.js';
import { API_PROVIDERS, reviewSwarm } from '../support/review-swarm.js';
import { type Scratch, git } from '../support/run-benchmark.js';
import { type Contender, type Place, type Trial, runContender } from '../support/run-contender.js';
import { PEERS, type Peer } from './peers.js';

/** What was made ready while there was a network. */
export interface Plan {
  /** A repository with the branches `main` and `pr`. */
  source: string;
  cli: string[];
  rounds: number;
  peers: ({ name: string; bin: string } | { name: string; failure: string })[];
}

export interface Result {
  name: string;
  /** For our rows, the peer that the target names. */
  against?: string;
  trials: Trial[];
  /** Why it has no figures. */
  failure?: string;
}

type Entry = Result & { contender?: Contender; peer?: Peer };

function entriesOf({ cli, peers }: Plan, diff: string): Entry[] {
  const ours = (provider: string, cold: boolean): Entry => ({
    name: `review-swarm, ${provider === 'none' ? 'probes only' : `three lenses, ${provider}`}, ${cold ? 'no cache' : 'warm'}`,
    against: provider === 'none' ? 'fallow' : 'open-code-review',
    contender: reviewSwarm(cli, { provider, cold }),
    trials: [],
  });
  const bare = { start: () => ({ command: [process.execPath, '-e', '0'] }), hasResult: () => true };
  return [
    { name: 'node -e 0', contender: bare, trials: [] },
    ...API_PROVIDERS.flatMap((provider) => [ours(provider, true), ours(provider, false)]),
    ours('none', true),
    ...peers.map((installed) => {
      const peer = PEERS[installed.name];
      const contender = 'bin' in installed ? peer?.contender(installed.bin, diff) : undefined;
      return { ...installed, peer, contender, trials: [] };
    }),
  ];
}

/** Each has its own clone, so that none reads what another left. */
export function checkOut(scratch: Scratch, source: string, folder: string, peer?: Peer): Place {
  const clone = join(scratch.dir, folder, 'clone');
  git(scratch, 'clone', '--quiet', '--branch', 'pr', source, clone);
  git(scratch, '-C', clone, 'branch', 'main', 'origin/main');
  git(scratch, '-C', clone, 'remote', 'remove', 'origin');
  if (peer?.staged) git(scratch, '-C', clone, 'reset', '--quiet', '--soft', 'main');
  for (const [path, text] of Object.entries(peer?.files ?? {})) writeFileSync(join(clone, path), text);
  return { clone, home: join(scratch.dir, folder, 'home') };
}

/** Whether a line that the change adds reached the model. */
function showsChange(requests: string[], diff: string): boolean {
  const added = [...diff.matchAll(/^\+(?!\+\+ )\s*(.{12,})$/gm)].map(([, line]) => JSON.stringify(line).slice(1, -1));
  // Written again, because each language escapes JSON in its own way.
  const sent = requests.map((body) => JSON.stringify(JSON.parse(body))).join();
  return added.length === 0 || added.some((line) => sent.includes(line));
}

/** Runs all in turns. A first round, which is not counted, fills the caches of those that keep any. */
export async function race(scratch: Scratch, plan: Plan): Promise<Result[]> {
  const diff = `${git(scratch, '-C', plan.source, 'diff', 'main...pr')}\n`;
  const entries = entriesOf(plan, diff).map((entry, i) => ({
    ...entry,
    place: checkOut(scratch, plan.source, String(i), entry.peer),
  }));
  for (let round = 0; round <= plan.rounds; round++) {
    console.error(round === 0 ? 'Warming up' : `Round ${round} of ${plan.rounds}`);
    for (const entry of entries) {
      if (!entry.contender || entry.failure) continue;
      try {
        const trial = await runContender(scratch, entry.contender, entry.place);
        if (entry.contender.script && !showsChange(trial.requests, diff)) throw new Error('Its model saw no change.');
        if (round > 0) entry.trials.push(trial);
      } catch (error) {
        scratch.signal.throwIfAborted();
        Object.assign(entry, { failure: messageOf(error), trials: [] });
      }
    }
  }
  return entries;
}

// Measures a whole review by the built command line, as a multiple of `git log --format=%H` on the same clone.
//   node bench/run.mjs history-speed [--changes N] [--rev REV] CLONE
// It works in a scratch clone that shares CLONE's objects. Peak memory needs GNU time, at /usr/bin/time.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { packagePath } from '../src/system/package-path.js';
import { shortSha } from '../src/system/words.js';

/** How many earlier changes fill the cache. */
const WARM_UP = 15;
const TIME = '/usr/bin/time';
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { changes: { type: 'string', default: '21' }, rev: { type: 'string', default: 'HEAD' } },
});
const [source] = positionals;
if (source === undefined || !(Number(values.changes) >= 1)) {
  console.error('Usage: node bench/run.mjs history-speed [--changes N] [--rev REV] CLONE');
  process.exit(2);
}

const scratch = mkdtempSync(join(tmpdir(), 'history-speed-'));
const [clone, usage] = [join(scratch, 'clone.git'), join(scratch, 'usage')];
// The bundle finds its lenses from where it lies, so it has to be inside the package.
const bundle = packagePath('.cache/history-speed');
const env = { PATH: process.env.PATH, HOME: scratch };
const hasTime = existsSync(TIME) && spawnSync(TIME, ['-f', '%M', 'true']).status === 0;

interface Run {
  seconds: number;
  /** Of the largest process. */
  megabytes: number;
}

function git(...args: string[]): string {
  return execFileSync('git', args, { cwd: scratch, env, encoding: 'utf8' }).trim();
}

function measure(command: string[]): Run {
  const [program = '', ...args] = hasTime ? [TIME, '-q', '-f', '%M', '-o', usage, ...command] : command;
  const start = performance.now();
  const { status, stderr } = spawnSync(program, args, { cwd: clone, env, stdio: ['ignore', 'ignore', 'pipe'] });
  const seconds = (performance.now() - start) / 1000;
  // A review that fails its change is still a whole review.
  if (status !== 0 && status !== 1) throw new Error(`${command.join(' ')} ended with ${status}: ${String(stderr)}`);
  return { seconds, megabytes: hasTime ? Number(readFileSync(usage, 'utf8')) / 1024 : NaN };
}

/** A merged branch is reviewed as it stood before its merge. */
function review(line: string): Run {
  const [sha = '', base = '', head = sha] = line.split(' ');
  return measure([process.execPath, join(bundle, 'cli.js'), 'lens', '--model', 'none', '--base', base, '--head', head]);
}

function median(numbers: readonly number[]): number {
  const sorted = numbers.toSorted((a, b) => a - b);
  return ((sorted[(sorted.length - 1) >> 1] ?? NaN) + (sorted[sorted.length >> 1] ?? NaN)) / 2;
}

try {
  execFileSync(process.execPath, [packagePath('scripts/bundle.mjs'), '--out', bundle]);
  git('clone', '--quiet', '--shared', '--bare', resolve(source), clone);
  const listing = [
    'rev-list',
    '--first-parent',
    '--parents',
    '--min-parents=1',
    '--reverse',
    `-n${Number(values.changes)}`,
  ];
  const lines = git('-C', clone, ...listing, values.rev).split('\n');
  const [cache, aside] = [join(clone, 'review-swarm'), join(scratch, 'cache')];
  const earlier = ['replay', '--last', String(WARM_UP), '--base', lines[0]?.split(' ')[1] ?? ''];
  measure([process.execPath, join(bundle, 'cli.js'), ...earlier]);

  console.log('change    git log    cold    warm   again');
  const rows = lines.map((line) => {
    const log = measure(['git', 'log', '--format=%H', values.rev]);
    const [warm, again] = [review(line), review(line)];
    renameSync(cache, aside);
    const cold = review(line);
    rmSync(cache, { recursive: true });
    renameSync(aside, cache);
    const times = [log, cold, warm, again].map(({ seconds }) => `${seconds.toFixed(2)} s`.padStart(8));
    console.log(`${shortSha(line)} ${times.join('')}`);
    return { log, cold, warm, again };
  });

  const kinds = {
    cold: 'no cache',
    warm: 'a new change, with the cache that earlier ones left',
    again: 'the same change',
  };
  for (const kind of ['cold', 'warm', 'again'] as const) {
    const ratio = median(rows.map((row) => row[kind].seconds / row.log.seconds));
    const peak = hasTime ? `${Math.max(...rows.map((row) => row[kind].megabytes)).toFixed(0)} MB` : 'not measured';
    console.log(`${kind} (${kinds[kind]}): median ${ratio.toFixed(2)} times git log; peak memory ${peak}`);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}

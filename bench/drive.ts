// Measures what the built command line adds to each step of a drive run.
//   node bench/run.mjs drive [--files N] [--steps N] [--rounds N] [--isolation bubblewrap|none]
// A step's cost is the time of a run of 1 + N steps less that of a run of one, over N, less the bare command's time.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { buildCli } from './support/build-cli.js';
import { median } from './support/median.js';
import { inTimes, judge, printHead, printMachine, printRow } from './support/print.js';

const TARGET_MS = 200;
/** With per-step workspaces a step also makes a clone and removes it, for which it may take this many clones' time. */
const CLONES_ALLOWED = 2;
const FILES_IN_FOLDER = 50;
const COMMANDS = {
  'changes nothing': 'true',
  'edits a file': 'echo edit >> src/0/0.txt',
  'adds a file': 'echo new > src/0/$RANDOM$RANDOM.txt',
};

interface Sample {
  added: number;
  clone: number;
}

const { values } = parseArgs({
  options: {
    files: { type: 'string', default: '5000' },
    steps: { type: 'string', default: '20' },
    rounds: { type: 'string', default: '7' },
    isolation: { type: 'string', default: 'bubblewrap' },
  },
});
const [files, steps, rounds] = [Number(values.files), Number(values.steps), Number(values.rounds)];
if (![files, steps, rounds].every((count) => Number.isInteger(count) && count >= 1)) {
  console.error('Usage: node bench/run.mjs drive [--files N] [--steps N] [--rounds N] [--isolation bubblewrap|none]');
  process.exit(2);
}

const [node = '', ...cli] = buildCli('drive');
const scratch = mkdtempSync(join(tmpdir(), 'drive-bench-'));
const source = join(scratch, 'source');
const env = { PATH: process.env.PATH, HOME: scratch, GIT_CONFIG_NOSYSTEM: '1' };

function run(program: string, args: string[], cwd = source): string {
  return execFileSync(program, args, { cwd, env, encoding: 'utf8', stdio: 'pipe' });
}

function time(work: () => unknown): number {
  const began = performance.now();
  work();
  return performance.now() - began;
}

/** About 4 KB a file. */
function createSource(): void {
  for (let i = 0; i < files; i++) {
    const folder = join(source, 'src', String(Math.floor(i / FILES_IN_FOLDER)));
    mkdirSync(folder, { recursive: true });
    const lines = Array.from({ length: 100 }, (_, line) => `export const value${line} = compute(${i}, ${line});\n`);
    writeFileSync(join(folder, `${i}.txt`), lines.join(''));
  }
  run('git', ['init', '--quiet', '--initial-branch=main']);
  run('git', ['add', '--all']);
  run('git', ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.invalid', 'commit', '--quiet', '-m', 'Start']);
  run('git', ['gc', '--quiet']);
}

function timeRun(workspace: string, command: string, count: number): number {
  const chain = Array.from({ length: count }, (_, i) => ({
    name: `step${i}`,
    type: 'deterministic',
    command,
    dependsOn: i === 0 ? [] : [`step${i - 1}`],
  }));
  const file = join(scratch, 'workflow.yaml');
  const sandbox = { workspace, isolation: values.isolation };
  writeFileSync(
    file,
    JSON.stringify({ version: '1.0', name: 'bench', sandbox, workflows: [{ name: 'chain', steps: chain }] }),
  );
  return time(() => run(node, [...cli, 'drive', 'run', file]));
}

/** Each clone is removed before the next, as a step's is, but that is not timed. */
function timeClone(command: string): { clone: number; bare: number } {
  const copy = join(scratch, 'copy');
  const clone = time(() => run('git', ['clone', '--quiet', '--shared', source, copy]));
  const bare = time(() => run('bash', ['--norc', '-c', command], copy));
  rmSync(copy, { recursive: true });
  return { clone, bare };
}

function sample(workspace: string, command: string): Sample {
  // A run's journal is synced, and would wait for whatever came before it to reach the disk.
  run('sync', []);
  const step = (timeRun(workspace, command, 1 + steps) - timeRun(workspace, command, 1)) / steps;
  const clones = Array.from({ length: 5 }, () => timeClone(command));
  return { added: step - median(clones.map(({ bare }) => bare)), clone: median(clones.map(({ clone }) => clone)) };
}

try {
  createSource();
  console.log(`${files} files, ${steps} steps, median of ${rounds}, isolation: ${values.isolation}`);
  printMachine();
  const cases = ['shared', 'per-step'].flatMap((workspace) =>
    Object.entries(COMMANDS).map(([label, command]) => ({ workspace, label, command, samples: [] as Sample[] })),
  );
  // In turns, so that a slow minute of the machine falls on every case.
  for (let round = 0; round < rounds; round++) {
    for (const { workspace, command, samples } of cases) samples.push(sample(workspace, command));
  }
  printHead('Workspace', 'Each step', 'Added to a step', 'Range', '`git clone --shared`', 'Ratio', 'Target');
  for (const { workspace, label, samples } of cases) {
    const times = samples.map(({ added }) => added);
    const [added, ratio] = [median(times), median(samples.map((each) => each.added / each.clone))];
    const clones = workspace === 'shared' ? 0 : CLONES_ALLOWED;
    const target = `${TARGET_MS} ms${clones > 0 ? ` + ${clones} clones` : ''}`;
    const met = median(samples.map((each) => each.added - clones * each.clone)) <= TARGET_MS;
    const range = `${Math.min(...times).toFixed(0)} to ${Math.max(...times).toFixed(0)}`;
    const clone = `${median(samples.map((each) => each.clone)).toFixed(0)} ms`;
    printRow(workspace, label, `${added.toFixed(0)} ms`, range, clone, inTimes(ratio), `${target}: ${judge(met)}`);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}

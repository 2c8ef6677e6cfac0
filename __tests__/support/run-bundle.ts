import { execFileSync, spawn } from 'node:child_process';
import { existsSync, mkdirSync, renameSync, rmdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { cleanEnv, tempDir } from './temp-dir.js';
import { RUNS_SLOW_TESTS } from './tiers.js';

export const projectRoot = fileURLToPath(new URL('../..', import.meta.url));

/**
 * The bundle of the source as it is now. CI checks that it equals the committed `dist/` byte for byte. The first test
 * that asks builds it for the whole run, so copy it before you change it.
 */
export function bundleDir() {
  const [built, building] = ['bundle', 'building'].map((name) => join(process.env.REVIEW_SWARM_TEST_RUN_DIR, name));
  const lock = `${building}.lock`;
  while (!existsSync(built)) {
    // Only the worker that makes the folder gets its path back. The others wait.
    if (mkdirSync(lock, { recursive: true }) === undefined) {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
      continue;
    }
    try {
      execFileSync(
        process.execPath,
        ['scripts/bundle.mjs', '--out', building, ...(RUNS_SLOW_TESTS ? [] : ['--no-types'])],
        { cwd: projectRoot, stdio: 'pipe' },
      );
      renameSync(building, built);
    } catch (error) {
      rmdirSync(lock);
      throw error;
    }
  }
  return built;
}

/** Starts a program with a clean environment plus `env`. The promise also carries the `child`. */
export function run(program, args, { cwd = tempDir(), env = {} } = {}) {
  const child = spawn(program, args, { cwd, env: cleanEnv(env), stdio: ['ignore', 'pipe', 'pipe'] });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  const ended = new Promise<any>((resolve, reject) => {
    child.on('error', reject).on('close', (code, signal) => resolve({ code, signal, ...output }));
  });
  return Object.assign(ended, { child });
}

/** The bundle in a process of its own. Where that proves nothing more, use `callCli` in in-process.ts. */
export const runCli = (args, options?) => run(process.execPath, [join(bundleDir(), 'cli.js'), ...args], options);

export const runActionBundle = (options) => run(process.execPath, [join(bundleDir(), 'action.js')], options);

import { execFileSync, spawn } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { cleanEnv, tempDir } from './temp-dir.js';

export const projectRoot = fileURLToPath(new URL('../..', import.meta.url));

let built;

/** The bundle of the source as it is now. CI checks that it equals the committed `dist/` byte for byte. */
export function bundleDir() {
  if (!built) {
    const dir = tempDir(join(projectRoot, '.cache'));
    execFileSync(process.execPath, ['scripts/bundle.mjs', '--out', dir], { cwd: projectRoot, stdio: 'pipe' });
    built = dir;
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

export const runCli = (args, options?) => run(process.execPath, [join(bundleDir(), 'cli.js'), ...args], options);

/** `review-swarm lens --format json` in a repository. `report` is null when none was printed. */
export async function lens(repo, args = [], env = {}) {
  const result = await runCli(['lens', '--format', 'json', ...args], { cwd: repo.dir, env });
  return { ...result, report: result.stdout ? JSON.parse(result.stdout) : null };
}

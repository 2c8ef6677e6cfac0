// The product's two entry points, called in this process. Each loads at its first call, so after any mock of a module.
import { jest } from '@jest/globals';
import { cleanEnv, tempDir } from './temp-dir.js';

/** Like `runCli` in run-bundle.ts, at a fraction of the cost. */
export async function callCli(args, { cwd = tempDir(), env = {} } = {}) {
  const { runCli } = await import('../../src/cli/run-cli.js');
  const output = { stdout: '', stderr: '' };
  const [stdout, stderr] = Object.keys(output).map((name) => ({ write: (text) => (output[name] += text) }));
  const { signal } = new AbortController();
  const code = await runCli(args, { startDir: cwd, env: cleanEnv(env), signal, stdout, stderr });
  return { code, ...output };
}

/** `review-swarm lens --format json` in a repository. `report` is null when none was printed. */
export async function lens(repo, args = [], env = {}, { via = callCli } = {}) {
  const result = await via(['lens', '--format', 'json', ...args], { cwd: repo.dir, env });
  return { ...result, report: result.stdout ? JSON.parse(result.stdout) : null };
}

let isLent = false;

/** Like `runActionBundle` in run-bundle.ts. The Actions toolkit reads and writes `process`, which is lent to it. */
export async function callAction({ cwd, env }) {
  const { runAction } = await import('../../src/action/run-action.js');
  const { summary } = await import('@actions/core');
  if (isLent) throw new Error('Only one Action at a time can run in this process. Use runActionBundle.');
  isLent = true;
  // The toolkit remembers the path of the first summary that it writes.
  Object.assign(summary.emptyBuffer(), { _filePath: undefined });
  const output = { stdout: '', stderr: '' };
  const replaced = [
    jest.replaceProperty(process, 'env', cleanEnv(env)),
    ...(['stdout', 'stderr'] as const).map((name) => {
      const spy = jest
        .spyOn(process[name], 'write')
        .mockImplementation((text) => ((output[name] += String(text)), true));
      return { restore: () => spy.mockRestore() };
    }),
  ];
  try {
    await runAction({ cwd, env: process.env, signal: new AbortController().signal });
    return { code: process.exitCode ?? 0, ...output };
  } finally {
    for (const each of replaced) each.restore();
    process.exitCode = undefined;
    isLent = false;
  }
}

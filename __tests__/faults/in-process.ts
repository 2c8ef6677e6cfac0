// The product's entry points, in this process. It loads last, after the files that replace some of its modules.
import './skip-waits.js';
import './replay-git.js';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { jest } from '@jest/globals';
import { tempDir } from '../support/temp-dir.js';

// It loads the connection to GitHub, whose waits must be skipped by then.
export const { unreachedCalls } = await import('./call-sites.js');
const { runAction } = await import('../../src/commands/action/run-action.js');
const { runCli } = await import('../../src/commands/run-cli.js');

// The toolkit remembers the summary's path, so all runs share these files.
const temp = tempDir();
const [EVENT, OUTPUT, SUMMARY] = ['event.json', 'output', 'summary'].map((name) => join(temp, name));

/** The toolkit reads and writes `process`, which is lent to it for the step. */
export async function action(given, { event, payload, inputs = {} }) {
  const env = {
    ...given,
    ...Object.fromEntries(Object.entries(inputs).map(([name, value]) => [`INPUT_${name.toUpperCase()}`, value])),
    'INPUT_GITHUB-TOKEN': given.GITHUB_TOKEN,
    GITHUB_EVENT_NAME: event,
    GITHUB_EVENT_PATH: EVENT,
    GITHUB_OUTPUT: OUTPUT,
    GITHUB_STEP_SUMMARY: SUMMARY,
    RUNNER_TEMP: temp,
  };
  writeFileSync(EVENT, JSON.stringify(payload));
  for (const file of [OUTPUT, SUMMARY]) writeFileSync(file, '');
  const own = process.env;
  let log = '';
  const write = jest.spyOn(process.stdout, 'write').mockImplementation((text) => Boolean((log += String(text))));
  process.env = env;
  try {
    await runAction({ cwd: env.GITHUB_WORKSPACE, env, signal: new AbortController().signal });
    const outputs = [...readFileSync(OUTPUT, 'utf8').matchAll(/^([\w-]+)<<.*\n(.*)$/gm)];
    return {
      code: process.exitCode ?? 0,
      outputs: Object.fromEntries(outputs.map(([, name, value]) => [name, value])),
      log: log + readFileSync(SUMMARY, 'utf8'),
    };
  } finally {
    write.mockRestore();
    process.env = own;
    process.exitCode = undefined;
  }
}

export async function cli(env, startDir, args) {
  const out = { stdout: '', stderr: '' };
  const stream = (name) => ({ write: (text) => (out[name] += text) });
  const { signal } = new AbortController();
  const code = await runCli(args, { startDir, env, signal, stdout: stream('stdout'), stderr: stream('stderr') });
  return { code, ...out };
}

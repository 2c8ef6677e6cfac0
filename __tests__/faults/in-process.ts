// The product's entry points, in this process, with some of its modules replaced.
import './skip-waits.js';
import './replay-git.js';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { callAction } from '../support/in-process.js';
import { tempDir } from '../support/temp-dir.js';

// It loads the connection to GitHub, which must get the replaced modules too.
export const { unreachedCalls } = await import('./call-sites.js');

const temp = tempDir();
const [EVENT, OUTPUT, SUMMARY] = ['event.json', 'output', 'summary'].map((name) => join(temp, name));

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
  const { code, stdout } = await callAction({ cwd: env.GITHUB_WORKSPACE, env });
  const outputs = [...readFileSync(OUTPUT, 'utf8').matchAll(/^([\w-]+)<<.*\n(.*)$/gm)];
  return {
    code,
    outputs: Object.fromEntries(outputs.map(([, name, value]) => [name, value])),
    log: stdout + readFileSync(SUMMARY, 'utf8'),
  };
}

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TOKENS, startGitHub } from '../support/github-server.js';
import { callAction } from '../support/in-process.js';
import { createRepo } from '../support/repo.js';
import { tempDir } from '../support/temp-dir.js';

export const CLEAN = { 'cart.ts': 'export const cart = [];\n' };
/** Too long for the config below, so a probe blocks it. */
export const BLOCKED = { 'cart.ts': Array.from({ length: 40 }, (_, i) => `export const item${i} = ${i};\n`).join('') };
export const CONFIG = 'rules: { structure/file-size: { severity: blocker, maxLines: 20 } }\n';

/** A repository on the loopback GitHub whose pull request 7 adds `files`. */
export async function openPull(files: object = CLEAN, { config = CONFIG, fields = {} } = {}) {
  const repo = createRepo({ 'README.md': '# Shop\n', '.review-swarm/config.yaml': config });
  const push = (next) => repo.pull(7, 'Add a cart', next);
  const head = push(files);
  const github = await startGitHub({ repo });
  const pull = github.addPull(7, { title: 'Add a cart', fork: false, ...fields });
  const pullEvent = (action = 'opened') => ({
    action,
    number: 7,
    pull_request: github.pullJson(7),
    repository: github.repoJson(),
  });
  const bodies = () => github.comments.map(({ body }) => body);
  const action = (options = {}) => runAction(github, { payload: pullEvent(), ...options });
  return { repo, github, pull, head, push, pullEvent, bodies, action };
}

/**
 * Runs the Action as a runner does, in an empty workspace unless `cwd` is given. With `via: runActionBundle` it has a
 * process of its own, and the promise also carries the `child`.
 */
export function runAction(
  github,
  { event = 'pull_request', payload, inputs = {}, env = {}, cwd = tempDir(), via = callAction }: any,
) {
  const temp = tempDir();
  const file = (name, text = '') => {
    writeFileSync(join(temp, name), text);
    return join(temp, name);
  };
  const given = Object.entries({ 'github-token': TOKENS.actions, model: 'none', ...inputs });
  const variables = {
    ...github.env,
    GITHUB_ACTIONS: 'true',
    GITHUB_SERVER_URL: github.url,
    GITHUB_REPOSITORY: github.name,
    GITHUB_RUN_ID: '42',
    GITHUB_WORKSPACE: cwd,
    GITHUB_EVENT_NAME: event,
    GITHUB_EVENT_PATH: file('event.json', JSON.stringify(payload)),
    GITHUB_OUTPUT: file('output'),
    GITHUB_STEP_SUMMARY: file('summary'),
    RUNNER_TEMP: temp,
    // A runner starts with no stored results: all that it remembers is on GitHub.
    XDG_CACHE_HOME: join(temp, 'cache'),
    ...Object.fromEntries(given.map(([name, value]) => [`INPUT_${name.toUpperCase()}`, value])),
    ...env,
  };
  const running = via({ cwd, env: variables });
  const ended = running.then((result) => {
    const outputs = [...readFileSync(variables.GITHUB_OUTPUT, 'utf8').matchAll(/^([\w-]+)<<.*\n(.*)$/gm)];
    return {
      ...result,
      temp,
      outputs: Object.fromEntries(outputs.map(([, name, value]) => [name, value])),
      summary: readFileSync(variables.GITHUB_STEP_SUMMARY, 'utf8'),
      commands: (name) => result.stdout.split('\n').filter((line) => line.startsWith(`::${name}`)),
    };
  });
  return Object.assign(ended, { child: running.child });
}

import { readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { TOKENS } from '../support/github-server.js';
import { TestRepo } from '../support/repo.js';
import { run } from '../support/run-bundle.js';
import { tempDir } from '../support/temp-dir.js';

/** `doctor` and `drive check` try these if they are on PATH. Stand-ins that fail make every machine look the same. */
const MACHINE_TOOLS = ['docker', 'podman', 'buildah', 'bwrap', 'gh'];

/** One build of review-swarm, used from outside. `root` holds its action.yml and schemas/, and `dist` its bundle. */
export class Product {
  #path;

  constructor(
    public root,
    public dist,
  ) {
    const standIns = MACHINE_TOOLS.map((name) => [name, { executable: '#!/bin/sh\nexit 1\n' }]);
    this.#path = new TestRepo(tempDir()).write(Object.fromEntries(standIns)).dir + delimiter + process.env.PATH;
  }

  /** The promise also carries the `child`. */
  start(program, args, { cwd, env }: any = {}) {
    return run(program, args, { cwd, env: { PATH: this.#path, ...env } });
  }

  cli(args, options?) {
    return this.start(process.execPath, [join(this.dist, 'cli.js'), ...args], options);
  }

  /** Adds `--format json`, and gives what was printed as `json`. */
  async json(args, options?) {
    const result = await this.cli([...args, '--format', 'json'], options);
    if (!result.stdout) throw new Error(`\`${args.join(' ')}\` exited with ${result.code}:\n${result.stderr}`);
    return { ...result, json: JSON.parse(result.stdout) };
  }

  /** Runs the Action as a new runner does: all that it remembers is on `github`. */
  async action(github, { event, payload, inputs = {}, env = {}, cwd = tempDir() }) {
    const temp = tempDir();
    const file = (name, text = '') => {
      writeFileSync(join(temp, name), text);
      return join(temp, name);
    };
    const given = Object.entries({ 'github-token': TOKENS.actions, ...inputs });
    const variables = {
      ...github.env,
      GITHUB_ACTIONS: 'true',
      GITHUB_ACTOR: 'bob',
      GITHUB_SERVER_URL: github.url,
      GITHUB_REPOSITORY: github.name,
      GITHUB_RUN_ID: '42',
      GITHUB_WORKSPACE: cwd,
      GITHUB_EVENT_NAME: event,
      GITHUB_EVENT_PATH: file('event.json', JSON.stringify({ ...payload, repository: github.repoJson() })),
      GITHUB_OUTPUT: file('output'),
      GITHUB_STEP_SUMMARY: file('summary'),
      RUNNER_TEMP: temp,
      XDG_CACHE_HOME: join(temp, 'cache'),
      ...Object.fromEntries(given.map(([name, value]) => [`INPUT_${name.toUpperCase()}`, value])),
      ...env,
    };
    const result = await this.start(process.execPath, [join(this.dist, 'action.js')], { cwd, env: variables });
    const outputs = [...readFileSync(variables.GITHUB_OUTPUT, 'utf8').matchAll(/^([\w-]+)<<.*\n(.*)$/gm)];
    return { ...result, outputs: Object.fromEntries(outputs.map(([, name, value]) => [name, value])) };
  }
}

import { spawnSync } from 'node:child_process';
import { test } from '@jest/globals';
import { cleanEnv } from './temp-dir.js';
import { slowTest } from './tiers.js';

const required = process.env.REVIEW_SWARM_REQUIRE_TOOLS === '1';
const PROBES = {
  // It is often installed and yet not allowed to make namespaces.
  bwrap: 'bwrap --unshare-all --ro-bind / / --proc /proc true',
  // podman's helper for names on a container network. It is not on PATH.
  'aardvark-dns': 'test -x /usr/lib/podman/aardvark-dns -o -x /usr/libexec/podman/aardvark-dns',
  // Version 1 has the same name.
  'docker-compose': 'docker-compose version | grep -q "^Docker Compose"',
  // The one on PATH may be a version manager's shim for another Python.
  pytest: '/usr/bin/python3 -m pytest --version',
};
const known = new Map();

export function hasTool(tool) {
  const probe = PROBES[tool] ?? `command -v ${tool}`;
  if (!known.has(tool)) known.set(tool, spawnSync('sh', ['-c', probe], { env: cleanEnv() }).status === 0);
  return known.get(tool);
}

/** Like `test`, with the tools added to its name. Without them it is skipped, or fails if tools are required. */
export const testWith = (...tools) => declareWith(test, tools);

/** Like `testWith`, for a test that only `npm run test:all` runs. */
export const slowTestWith = (...tools) => declareWith(slowTest, tools);

function declareWith(declareTest, tools) {
  return (name, body, timeout?) => {
    const title = tools.length > 0 ? `${name} (needs ${tools.join(', ')})` : name;
    const missing = tools.filter((tool) => !hasTool(tool));
    const fail = () =>
      Promise.reject(new Error(`REVIEW_SWARM_REQUIRE_TOOLS is 1, and ${missing.join(', ')} cannot run.`));
    const declare = missing.length === 0 || required ? declareTest : test.skip;
    declare(title, missing.length === 0 ? body : fail, timeout);
  };
}

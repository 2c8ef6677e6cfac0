import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const made = [];

/** A new folder, removed when the test file ends. */
export function tempDir(parent = tmpdir()) {
  mkdirSync(parent, { recursive: true });
  const dir = realpathSync(mkdtempSync(join(parent, 'review-swarm-test-')));
  made.push(dir);
  return dir;
}

export function removeTempDirs() {
  for (const dir of made.splice(0)) rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
}

let home;

/** An environment with none of this machine's keys, endpoints, programs' logins or git settings. */
export function cleanEnv(extra: any = {}) {
  home ??= tempDir();
  // With the usual `.cache`, workspaces would be left in /var/tmp.
  const folders = { HOME: home, XDG_CACHE_HOME: join(extra.HOME ?? home, 'cache') };
  return { PATH: process.env.PATH, ...folders, GIT_CONFIG_NOSYSTEM: '1', GIT_ALLOW_PROTOCOL: 'file:http', ...extra };
}

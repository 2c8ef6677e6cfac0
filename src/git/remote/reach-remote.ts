import { devNull } from 'node:os';
import { join } from 'node:path';
import type { Remote } from '../change/target.js';
import type { Git } from '../git.js';
import type { Repository } from '../repository.js';

/** The name under which `reachRemote` knows the remote. */
export const TARGET = 'review-swarm-target';

/**
 * A git that has the clone's objects and can talk to `remote`. The address and the token are in its environment only.
 */
export function reachRemote({ network, git, clone }: Repository, remote: Remote): Git {
  return network
    .with({ GIT_ALTERNATE_OBJECT_DIRECTORIES: git.env.GIT_ALTERNATE_OBJECT_DIRECTORIES })
    .with(clone?.shallow ? { GIT_SHALLOW_FILE: join(clone.commonDir, 'shallow') } : {})
    .configured(remoteSettings(TARGET, remote));
}

/** The config with which git knows a remote as `name`, and logs in to it. */
export function remoteSettings(name: string, { url, token }: Remote): [string, string][] {
  const settings: [string, string][] = [
    [`remote.${name}.url`, url],
    ['core.hooksPath', devNull],
    ['http.lowSpeedLimit', '1'],
    ['http.lowSpeedTime', '120'],
  ];
  if (!token || !/^https?:/.test(url)) return settings;
  const key = `http.${url}.extraHeader`;
  const login = Buffer.from(`x-access-token:${token}`).toString('base64');
  // The empty value drops a header that the checkout left behind; GitHub refuses a request that has two.
  return [...settings, [key, ''], [key, `Authorization: Basic ${login}`]];
}

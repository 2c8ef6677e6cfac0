import { join } from 'node:path';
import type { Git } from '../git.js';
import type { Repository } from '../open-repository.js';
import type { Remote } from '../target.js';
import { remoteSettings } from './remote-settings.js';

/** The name under which `reachRemote` knows the remote. */
export const TARGET = 'review-swarm-target';

/** A git that has the clone's objects and can talk to `remote`. The address and the token are in its environment only. */
export function reachRemote({ network, git, clone }: Repository, remote: Remote): Git {
  return network
    .with({ GIT_ALTERNATE_OBJECT_DIRECTORIES: git.env.GIT_ALTERNATE_OBJECT_DIRECTORIES })
    .with(clone?.shallow ? { GIT_SHALLOW_FILE: join(clone.commonDir, 'shallow') } : {})
    .configured(remoteSettings(TARGET, remote));
}

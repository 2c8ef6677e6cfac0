import type { Remote } from '../change/target.js';
import type { Clone } from '../clone.js';
import type { Repository } from '../repository.js';
import { FETCH } from './fetch.js';
import { TARGET, reachRemote } from './reach-remote.js';
import { waitForRemote } from './wait-for-remote.js';

/** Fetches one ref among the clone's own objects, which are all that a workspace sees. Returns its commit. */
export async function fetchIntoClone(
  { repo, clone }: { repo: Repository; clone: Clone },
  remote: Remote,
  { ref, keepAs }: { ref: string; keepAs: string },
): Promise<string> {
  await waitForRemote(repo, () =>
    reachRemote({ ...repo, network: clone.git }, remote).run([...FETCH, TARGET, `+${ref}:${keepAs}`]),
  );
  return clone.git.text(['rev-parse', '--verify', `${keepAs}^{commit}`]);
}

import { fetchCommits } from '../fetch.js';
import { isAncestor } from '../history/ancestry.js';
import type { Repository } from '../open-repository.js';
import type { Remote } from '../target.js';
import { listRemote } from './list-remote.js';

/** Whether `commit` is in the history of the remote's `ref`. It fetches only if the ref is at another commit. */
export async function remoteHolds(repo: Repository, remote: Remote, ref: string, commit: string): Promise<boolean> {
  const tip = (await listRemote(repo, remote, [ref])).get(ref);
  if (tip === undefined || tip === commit) return tip === commit;
  const [fetched = tip] = await fetchCommits({ ...repo, remote }, [ref]);
  return isAncestor(repo, commit, fetched);
}

import { fetchBlobs } from './fetch.js';
import type { Repository } from './open-repository.js';
import { SUBMODULE } from './read-tree.js';

/** In a repository that lacks old files, fetches every version of `paths` that leads up to `commit`. */
export async function fetchVersions(repo: Repository, commit: string, paths: readonly string[]): Promise<void> {
  if (!repo.partial) return;
  const raw = ['--raw', '--no-abbrev', '--no-renames', '--root', '-m', '--format='];
  const changes = await repo.git.text(['log', ...raw, commit, '--', ...paths]);
  const sides = [...changes.matchAll(/^:(\d+) (\d+) (\w+) (\w+) /gm)].flatMap(([, oldMode, newMode, from, to]) => [
    { mode: oldMode, oid: from },
    { mode: newMode, oid: to },
  ]);
  await fetchBlobs(
    repo,
    sides.flatMap(({ mode, oid }) => (oid && mode?.startsWith('1') && mode !== SUBMODULE ? oid : [])),
  );
}

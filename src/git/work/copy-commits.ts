import { copyFile, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { type Clone, findClone } from '../clone.js';
import { latestTag } from '../history/latest-tag.js';
import { SUBMODULE, readTree } from '../objects/read-tree.js';
import { fetchBlobs } from '../remote/fetch.js';
import type { Repository } from '../repository.js';
import { gitWithoutSettings } from './work-store.js';

/**
 * A throwaway repository in `dir`, as the source of workspaces for code that is not trusted. It holds the files of
 * `commits` and the messages of their ancestors, and nothing else of the user's: no other branch, stash or old file. Its
 * only ref is the latest tag before the first of `commits`, from which some builds take their version.
 */
export async function copyCommits(repo: Repository, commits: readonly string[], dir: string): Promise<Clone> {
  if (repo.partial) {
    const trees = await Promise.all(commits.map((commit) => readTree(repo, commit)));
    const files = trees.flatMap((tree) => [...tree.values()]).filter(({ mode }) => mode !== SUBMODULE);
    await fetchBlobs(
      repo,
      files.map(({ oid }) => oid),
    );
  }
  await mkdir(dir, { recursive: true });
  const git = gitWithoutSettings(repo, dir).with({ GIT_DIR: dir });
  const format = repo.clone?.objectFormat ?? 'sha1';
  await git.run(['init', '--quiet', '--bare', '--template=', `--object-format=${format}`, '--initial-branch=none']);
  const [files, ancestors] = await Promise.all([
    repo.git.text(['rev-list', '--objects', '--no-object-names', '--no-walk', ...commits]),
    repo.git.text(['rev-list', ...commits]),
  ]);
  const lenders = [join(repo.storeDir, 'objects'), ...(repo.clone ? [repo.clone.objectsDir] : [])];
  await git
    .with({ GIT_ALTERNATE_OBJECT_DIRECTORIES: lenders.map((each) => `"${each.replace(/["\\]/g, '\\$&')}"`).join(':') })
    .run(['pack-objects', '--quiet', '--window=0', '--compression=1', 'objects/pack/pack'], {
      input: `${ancestors}\n${files}\n`,
    });
  if (repo.clone?.shallow && repo.historyGap !== null) {
    await copyFile(join(repo.clone.commonDir, 'shallow'), join(dir, 'shallow'));
  }
  const tag = await latestTag(repo, commits[0] ?? '');
  if (tag) await git.run(['update-ref', `refs/tags/${tag.name}`, tag.commit]);
  const copy = await findClone(dir, git.env, git.signal);
  if (copy === null) throw new Error(`Git does not take ${dir} for a repository.`);
  return copy;
}

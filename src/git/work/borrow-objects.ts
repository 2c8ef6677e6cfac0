import { copyFile, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Clone, findClone } from '../clone.js';
import { latestTag } from '../history/latest-tag.js';
import { SUBMODULE, readTree } from '../objects/read-tree.js';
import { fetchBlobs } from '../remote/fetch.js';
import type { Repository } from '../repository.js';
import { gitWithoutSettings } from './work-store.js';

/**
 * A throwaway repository in `dir` that holds `commits` in full, as the source of workspaces. It borrows the objects of
 * a review's store and clone, so that nothing is written to either. Its only ref is the latest tag before the first of
 * `commits`, from which some builds take their version.
 */
export async function borrowObjects(repo: Repository, commits: readonly string[], dir: string): Promise<Clone> {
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
  const lenders = [join(repo.storeDir, 'objects'), ...(repo.clone ? [repo.clone.objectsDir] : [])];
  await writeFile(join(dir, 'objects', 'info', 'alternates'), `${lenders.join('\n')}\n`);
  if (repo.clone?.shallow && repo.historyGap !== null) {
    await copyFile(join(repo.clone.commonDir, 'shallow'), join(dir, 'shallow'));
  }
  const tag = await latestTag(repo, commits[0] ?? '');
  if (tag) await git.run(['update-ref', `refs/tags/${tag.name}`, tag.commit]);
  const borrower = await findClone(dir, git.env, git.signal);
  if (borrower === null) throw new Error(`Git does not take ${dir} for a repository.`);
  return borrower;
}

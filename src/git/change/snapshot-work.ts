import { copyFile, readFile, stat, utimes } from 'node:fs/promises';
import { devNull } from 'node:os';
import { dirname, join } from 'node:path';
import { UserError } from '../../system/index.js';
import type { Clone } from '../clone.js';
import { Git, GitError } from '../git.js';
import { type Repository, withIndex } from '../repository.js';
import { leaveOutBinaries } from './leave-out-binaries.js';

/** Fixed, so that the same work always makes the same commit. */
const IDENTITY = { NAME: 'review-swarm', EMAIL: 'review-swarm@localhost', DATE: '@0 +0000' };
const UNKNOWN_OPTION = 129;

/**
 * Commits the staged work, or all work that git does not ignore, on top of `head` and into the store.
 * Returns `head` when there is none.
 */
export function snapshotWork(repo: Repository, clone: Clone, head: string, stagedOnly: boolean): Promise<string> {
  return withIndex(repo, async (indexFile) => {
    const git = new Git(clone.git.cwd, clone.git.env, clone.git.signal, repo.git.check)
      .with({
        GIT_INDEX_FILE: indexFile,
        GIT_OBJECT_DIRECTORY: join(repo.storeDir, 'objects'),
        GIT_ALTERNATE_OBJECT_DIRECTORIES: repo.git.env.GIT_ALTERNATE_OBJECT_DIRECTORIES,
      })
      .configured([
        ['sparse.expectFilesOutsideOfPatterns', 'false'],
        ['core.fsmonitor', 'false'],
        ['core.splitIndex', 'false'],
        ['core.safecrlf', 'false'],
        ['core.hooksPath', devNull],
      ]);
    await copyIndex(git, clone.indexFile, indexFile, head);
    if (!stagedOnly) await leaveOutBinaries(git).then(() => addAll(git));
    const [tree, headTree] = await Promise.all([writeTree(git), repo.git.text(['rev-parse', `${head}^{tree}`])]);
    if (tree === headTree) return head;
    // Half-way through a merge, what the other side brings is not this branch's work.
    return commitTree(repo, tree, [head, ...(await mergeHeads(clone))], 'Uncommitted work');
  });
}

/** The commits that a merge in progress brings in. */
export async function mergeHeads(clone: Clone): Promise<string[]> {
  const merging = await readFile(join(dirname(clone.indexFile), 'MERGE_HEAD'), 'utf8').catch(() => '');
  return merging.match(/\w+/g) ?? [];
}

/** A commit with no files, in the store, for the first commit of a branch to be compared with. */
export async function emptyCommit(repo: Repository): Promise<string> {
  return commitTree(repo, await repo.git.text(['mktree'], { input: '' }), [], 'Nothing yet');
}

function commitTree(repo: Repository, tree: string, parents: readonly string[], message: string): Promise<string> {
  const identity = Object.entries(IDENTITY).flatMap(([field, value]): [string, string][] => [
    [`GIT_AUTHOR_${field}`, value],
    [`GIT_COMMITTER_${field}`, value],
  ]);
  return repo.git
    .with(Object.fromEntries(identity))
    .text(['commit-tree', ...parents.flatMap((parent) => ['-p', parent]), '-m', message, tree]);
}

async function copyIndex(git: Git, from: string, to: string, head: string): Promise<void> {
  const original = await stat(from).catch(() => null);
  if (original === null) {
    await git.run(['read-tree', head]);
    return;
  }
  await copyFile(from, to);
  // Git rereads files that are as new as the index. A fresh time on the copy would hide such edits.
  await utimes(to, original.atime, original.mtime);
}

/** Without `--sparse`, git silently passes over files outside a sparse checkout. */
async function addAll(git: Git, flags = ['--sparse']): Promise<void> {
  const { code, stderr } = await git.run(['add', '--all', '--ignore-errors', ...flags], { allow: [1, UNKNOWN_OPTION] });
  // The option came with git 2.34.
  if (code === UNKNOWN_OPTION && flags.length > 0) return addAll(git, []);
  // A nested repository with no commit has nothing to review. Any other file that git cannot add would be missed.
  const problem = stderr
    .split('\n')
    .find((line) => line.startsWith('error: ') && !/\/'( does not have a commit.*)?$/.test(line));
  if (problem) throw new UserError(`Cannot read the uncommitted work (${problem}). Mend that, or pass --head HEAD.`);
}

function writeTree(git: Git): Promise<string> {
  return git.text(['write-tree', '--missing-ok']).catch(async (error: unknown) => {
    if (!(error instanceof GitError) || (await git.text(['ls-files', '--unmerged'])) === '') throw error;
    throw new UserError('The index has unresolved conflicts. Resolve and `git add` them, or pass --head HEAD.');
  });
}

// The only code that runs git outside a sandbox.
export { ChangeTooLarge } from './change/change-limits.js';
export {
  type Change,
  type ChangedFile,
  type Commit,
  type FileStatus,
  type Hunk,
  type Line,
  addedLines,
  authorsText,
  basePath,
  removedLines,
} from './change/change.js';
export { isUnread } from './change/describe-file.js';
export { type ChangeEntry, listChanges, listChangesAndCopies } from './change/list-changes.js';
export { type Exclusions, type Range, markedGenerated, readChange } from './change/read-change.js';
export { readDiff } from './change/read-diff.js';
export { resolveTarget } from './change/resolve-target.js';
export { snapshotWork } from './change/snapshot-work.js';
export type { HostedTarget, Remote, Target } from './change/target.js';
export { type Clone, currentBranch, findClone, hasLocalChanges, publishedCommit, userName } from './clone.js';
export { readMessageFile } from './message-file.js';
export { Git, GitError } from './git.js';
export { findAncestors, findMergeOf, isAncestor, wasMergedBy } from './history/ancestry.js';
export { type Traced, traceLines } from './history/trace-lines.js';
export { blameLines } from './history/blame-lines.js';
export { openCache } from './history/cache.js';
export { type CommitIndex, indexCommits } from './history/index-commits.js';
export { latestTag } from './history/latest-tag.js';
export { type Landed, landedCommits, mergedCommits, pullOfMerged, rangeOfMerged } from './history/merged-changes.js';
export { type PastEdit, type Patch, readPatches } from './history/read-patches.js';
export { type Edit, type PastCommit, readEdits, recentHistory } from './history/recent-history.js';
export {
  hasGeneratedHeader,
  isCodePath,
  isLockFile,
  isSourcePath,
  isTestPath,
  isTextPath,
} from './objects/file-kinds.js';
export { readAttribute } from './objects/read-attribute.js';
export { type Blob, eachBlob, readBlobs } from './objects/read-blobs.js';
export { dayOf, emptyTree, mergeBase, readCommits, readCommitsById } from './objects/read-commits.js';
export {
  EXECUTABLE,
  type FileText,
  SUBMODULE,
  SYMLINK,
  type Tree,
  batchBySize,
  readFile,
  readFiles,
  readTree,
} from './objects/read-tree.js';
export { defaultBase, findRevision, resolveRevision } from './objects/resolve-revision.js';
export { searchTree } from './objects/search-tree.js';
export { completeHistory, fetchVersions } from './remote/complete-history.js';
export { fetchIntoClone } from './remote/fetch-into-clone.js';
export { type Neighbour, fetchNeighbour, lacksRef } from './remote/fetch-neighbour.js';
export { fetchBlobs, fetchCommits } from './remote/fetch.js';
export { findMissingCommits } from './remote/find-missing-commits.js';
export { findPullRefs } from './remote/find-pull.js';
export { RefMoved, listRemote, pushRef, remoteHolds } from './remote/remote-refs.js';
export { type SwappedRef, localRef, remoteRef } from './remote/swapped-ref.js';
export { type Repository, openRepository } from './repository.js';
export { applyTreeChange } from './work/apply-tree-change.js';
export { readBundle, writeBundle } from './work/bundles.js';
export { type BytePath, foldersOf, fromBytePath, hostPath, toBytePath } from './work/byte-paths.js';
export { changeId } from './work/change-id.js';
export { copyCommits } from './work/copy-commits.js';
export { CLOCK_STEP_MS, stampText } from './work/file-stamps.js';
export { buildsOn, mergeOnto, mergeWork } from './work/merge.js';
export { packHistory, unpackHistory } from './work/packed-history.js';
export { completeCommit, missingObjects, promisorOf } from './work/partial-clone.js';
export { type SourceRepository, openSourceRepository, withoutCredential } from './work/source-repository.js';
export { type TreeFile, diffTrees, editTree, listTree, patchBetween, treeId } from './work/trees.js';
export { walkFolder } from './work/walk-folder.js';
export { WorkFiles } from './work/work-files.js';
export { type KeptCommit, dropKeptCommits, keepCommit, listKeptCommits, workRef } from './work/work-refs.js';
export { type WorkStore, commitFiles, openWorkStore, readCommittedFile, withWorkStore } from './work/work-store.js';
export { StoreDamaged } from './store.js';

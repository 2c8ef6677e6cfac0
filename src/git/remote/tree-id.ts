import type { Repository } from '../open-repository.js';

/** The hash of all the files of a commit, with their modes. */
export function treeId({ git }: Repository, commit: string): Promise<string> {
  return git.text(['rev-parse', '--verify', '--end-of-options', `${commit}^{tree}`]);
}

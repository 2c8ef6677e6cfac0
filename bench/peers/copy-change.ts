import { join } from 'node:path';
import { UserError, messageOf } from '../../src/system/errors.js';
import { type Scratch, git } from '../support/run-benchmark.js';

/** In anthropics/claude-code-action. */
export const DEFAULT_COMMIT = '54eadc2f';

/** A repository that holds the commit as `pr`, its parent as `main`, their history and nothing else. */
export function copyChange(scratch: Scratch, clone: string, commit: string): string {
  const source = join(scratch.dir, 'source.git');
  git(scratch, 'init', '--quiet', '--bare', '--initial-branch=main', source);
  try {
    const sha = git(scratch, '-C', clone, 'rev-parse', '--verify', '--end-of-options', `${commit}^{commit}`);
    git(scratch, '-C', source, 'fetch', '--quiet', '--no-tags', clone, `${sha}:refs/heads/pr`);
    git(scratch, '-C', source, 'branch', 'main', 'pr^');
    return source;
  } catch (error) {
    const cure = 'Name a full clone, and with --commit one of its commits that has a parent.';
    throw new UserError(`Cannot copy ${commit} from ${clone}. ${cure}\n${messageOf(error)}`);
  }
}

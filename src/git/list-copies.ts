import { type ChangeEntry, parseRaw } from './list-changes.js';
import type { Repository } from './open-repository.js';

/** Like `listChanges`, and also tells a new file that is a copy of any old one. Empty files are copies of nothing. */
export async function listChangesAndCopies(repo: Repository, from: string, to: string): Promise<ChangeEntry[]> {
  const copies = ['--find-copies-harder', '--no-rename-empty', '-l5000'];
  return parseRaw((await repo.git.text(['diff-tree', '-r', '-z', '--raw', ...copies, from, to])).split('\0'));
}

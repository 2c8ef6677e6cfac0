import { foldersAbove } from '../system/repo-paths.js';
import type { Repository } from './open-repository.js';
import { readFiles, readTree } from './read-tree.js';
import { withIndex } from './with-index.js';

const ATTRIBUTE = 'linguist-generated';

/** Which of `paths` the `.gitattributes` files of `commit` mark as generated. */
export async function markedGenerated(
  repo: Repository,
  commit: string,
  paths: readonly string[],
): Promise<Set<string>> {
  const tree = await readTree(repo, commit);
  const candidates = [...new Set(paths.flatMap(foldersAbove))].map((folder) => `${folder}.gitattributes`);
  const files = [...(await readFiles(repo, commit, candidates))].filter(([, text]) => typeof text !== 'string');
  if (!files.some(([, lines]) => String(lines).includes(ATTRIBUTE))) return new Set();

  // Before 2.40, git reads attributes from an index but not from a commit.
  return withIndex(repo, async (indexFile) => {
    const git = repo.git.with({ GIT_INDEX_FILE: indexFile });
    const entries = files.map(([path]) => `100644 ${tree.get(path)?.oid}\t${path}\0`);
    await git.run(['update-index', '-z', '--index-info'], { input: entries.join('') });
    const input = paths.map((path) => `${path}\0`).join('');
    const fields = (await git.text(['check-attr', '--cached', '-z', '--stdin', ATTRIBUTE], { input })).split('\0');
    return new Set(paths.filter((_, i) => ['set', 'true'].includes(fields[i * 3 + 2] ?? '')));
  });
}

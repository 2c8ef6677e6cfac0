import { UserError, plural } from '../../system/index.js';
import type { Clone } from '../clone.js';
import { GitError } from '../git.js';
import { FETCH } from '../remote/fetch.js';

/** The remote from which a partial clone gets what it lacks. */
export function promisorOf({ settings, origin }: Clone): string {
  const named = settings.flatMap(([key, value]) =>
    key === 'extensions.partialclone' ? value : (/^remote\.(.+)\.promisor$/.exec(key)?.[1] ?? []),
  );
  return named[0] ?? origin?.name ?? 'origin';
}

/** The files and folders of `commit` that the clone lacks. What lies under a missing folder is not known yet. */
export async function missingObjects({ git, partial }: Clone, commit: string): Promise<string[]> {
  if (!partial) return [];
  const listed = await git.text(['rev-list', '--objects', '--no-walk', '--missing=print', '--quiet', commit, '--']);
  return listed.match(/(?<=^\?)\w+/gm) ?? [];
}

/** Fetches what a partial clone lacks of `commit`, as a full checkout would. A sparse checkout leaves such gaps. */
export async function completeCommit(clone: Clone, commit: string): Promise<void> {
  const remote = promisorOf(clone);
  const git = clone.git.configured([['fetch.negotiationAlgorithm', 'noop']]);
  const refusal = (count: number, why: string): UserError =>
    new UserError(
      `This partial clone lacks ${plural(count, 'object')} of commit ${commit.slice(0, 7)}, which a workspace needs, and ${remote} did not supply them (${why}). Once it can be reached, try again, or run \`git fetch --refetch --no-filter ${remote}\`.`,
    );
  // The first fetch may bring only folders, and the second their files.
  for (let fetches = 0; ; fetches++) {
    const missing = await missingObjects(clone, commit);
    if (missing.length === 0) return;
    if (fetches === 2) throw refusal(missing.length, 'it does not have them');
    await git
      .run([...FETCH, '--filter=blob:none', '--stdin', remote], { input: `${missing.join('\n')}\n` })
      .catch((error: unknown) => {
        throw error instanceof GitError ? refusal(missing.length, error.detail) : error;
      });
  }
}

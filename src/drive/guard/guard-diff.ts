import { listChangesAndCopies } from '../../git/list-copies.js';
import type { Repository } from '../../git/open-repository.js';
import { readBlobs } from '../../git/read-blobs.js';
import { SYMLINK, readTree } from '../../git/read-tree.js';
import type { ActiveRun } from '../run/run.js';
import { DEFAULT_DENY, type DenyList, denyList } from './deny-list.js';
import { findLeaks } from './find-leaks.js';
import { judgeDiff } from './judge-diff.js';

const MOST_SHOWN = 30;

/** Why the difference between two commits is not allowed, or null. */
export async function guardDiff(
  run: ActiveRun,
  from: string,
  to: string,
  scope: readonly string[] | null,
): Promise<string | null> {
  if (from === to) return null;
  const { repo } = run.project;
  const entries = await listChangesAndCopies(repo, from, to);
  const linkChanged = entries.some(({ oldMode, newMode }) => oldMode === SYMLINK || newMode === SYMLINK);
  const [before = new Map(), after = new Map()] = linkChanged
    ? await Promise.all([linksIn(repo, from), linksIn(repo, to)])
    : [];
  const problems = [
    ...judgeDiff({ entries, links: { before, after } }, ownDenyList(run), scope),
    ...(await findLeaks(run, entries)),
  ];
  if (problems.length === 0) return null;
  const more = problems.length > MOST_SHOWN ? [`and ${problems.length - MOST_SHOWN} more`] : [];
  return ['The diff guard refused the change. Undo these:', ...problems.slice(0, MOST_SHOWN), ...more].join('\n- ');
}

/** The default list, the policy's, and the run's own workflow and policy files. */
export function ownDenyList({ workflow, inputs }: ActiveRun): DenyList {
  return denyList([...DEFAULT_DENY, ...workflow.policy.deny], inputs.ownPaths);
}

async function linksIn(repo: Repository, commit: string): Promise<Map<string, string>> {
  const links = [...(await readTree(repo, commit))].filter(([, { mode }]) => mode === SYMLINK);
  const targets = await readBlobs(
    repo,
    links.map(([, { oid }]) => oid),
  );
  // A target that cannot be read is taken to lead out.
  const targetOf = (oid: string): string => {
    const blob = targets.get(oid);
    return Buffer.isBuffer(blob) ? blob.toString('utf8') : '/';
  };
  return new Map(links.map(([path, { oid }]) => [path, targetOf(oid)]));
}

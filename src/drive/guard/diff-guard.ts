import {
  type ChangeEntry,
  type Repository,
  SYMLINK,
  eachBlob,
  listChangesAndCopies,
  readBlobs,
  readTree,
} from '../../git/index.js';
import type { Environment, Redactor } from '../../system/index.js';
import type { DenyList } from './deny-list.js';
import { judgeDiff } from './judge-diff.js';

/** What the diff guard needs to judge the commits of one run. */
export interface DiffGuard {
  repo: Repository;
  deny: DenyList;
  /** The runner's own variables, whose secret values no file may gain. */
  env: Environment;
  redactor: Redactor;
}

const MOST_SHOWN = 30;

/** Why the difference between two commits is not allowed, or null. */
export async function guardDiff(
  guard: DiffGuard,
  from: string,
  to: string,
  scope: readonly string[] | null,
): Promise<string | null> {
  if (from === to) return null;
  const { repo, deny } = guard;
  const entries = await listChangesAndCopies(repo, from, to);
  const linkChanged = entries.some(({ oldMode, newMode }) => oldMode === SYMLINK || newMode === SYMLINK);
  const [before = new Map(), after = new Map()] = linkChanged
    ? await Promise.all([linksIn(repo, from), linksIn(repo, to)])
    : [];
  const problems = [
    ...judgeDiff({ entries, links: { before, after } }, deny, scope),
    ...(await findLeaks(guard, entries)),
  ];
  if (problems.length === 0) return null;
  const more = problems.length > MOST_SHOWN ? [`and ${problems.length - MOST_SHOWN} more`] : [];
  return ['The diff guard refused the change. Undo these:', ...problems.slice(0, MOST_SHOWN), ...more].join('\n- ');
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

/** A shorter value would match ordinary words. */
const SHORTEST_VALUE = 12;

/** A sentence for each file to which the diff adds one of the runner's secrets, such as an agent CLI's key. */
async function findLeaks({ repo, env, redactor }: DiffGuard, entries: readonly ChangeEntry[]): Promise<string[]> {
  const variables = Object.entries(env)
    .map(([name, value = '']) => ({ name, value: value.trim() }))
    .filter(({ value }) => value.length >= SHORTEST_VALUE);
  const held = new Map<string | null, typeof variables>();
  const oids = entries.flatMap(({ oldOid, newOid }) => (newOid === null ? [] : [newOid, oldOid ?? newOid]));
  await eachBlob(repo, oids, (oid, blob) =>
    held.set(oid, Buffer.isBuffer(blob) ? variables.filter(({ value }) => blob.includes(value)) : []),
  );
  const leaks: string[] = [];
  for (const { path, oldOid, newOid } of entries) {
    const added = held.get(newOid)?.filter((variable) => !held.get(oldOid)?.includes(variable)) ?? [];
    for (const { name, value } of added) {
      if ((await redactor.text(value)) !== value) leaks.push(`${path} holds the value of ${name}, which is secret.`);
    }
  }
  return leaks;
}

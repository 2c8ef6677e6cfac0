import { isLockFile, isTextPath } from '../../../git/file-kinds.js';
import { readEdits } from '../../../git/history/read-edits.js';
import { eachBlob } from '../../../git/read-blobs.js';
import { decodeText, splitLines } from '../../../system/decode-text.js';
import { matchGlobs } from '../../../system/match-globs.js';
import { plural } from '../../../system/words.js';
import { leftUnchecked } from '../../left-unchecked.js';
import type { ProbeContext } from '../../probe.js';
import type { FindSecrets, Secret } from './find-secrets.js';

export const MAX_VERSIONS = 50_000;

/** The sure secrets that a commit of the change brings into a version of a file which the head no longer has. */
export async function findBuried(context: ProbeContext, find: FindSecrets): Promise<Secret[]> {
  const { repo, change, declared } = context;
  const commits = change.commits.filter(({ sha, parents }) => sha !== change.head && parents.length === 1);
  if (commits.length === 0) return [];
  const isIgnored = matchGlobs(declared.ignore);
  const final = new Set(change.files.map(({ newOid }) => newOid));
  const all = [...(await readEdits(repo, commits))].flatMap(([commit, edits]) =>
    edits.flatMap(({ path, oldOid, newOid }) =>
      newOid === null || final.has(newOid) || isIgnored(path) || isLockFile(path)
        ? []
        : { commit, path, oldOid, newOid },
    ),
  );
  const leave = (count: number, cure: string): void => {
    const what = `Not scanned for secrets: ${plural(count, 'file version')} from the change's earlier commits.`;
    if (count > 0) leftUnchecked(context, what, cure);
  };
  const edits = all.slice(0, MAX_VERSIONS);
  leave(all.length - edits.length, `At most ${plural(MAX_VERSIONS, 'version')} are read. Squash the commits.`);
  let missing = 0;

  const found = new Map<string, Secret[]>();
  const scan = (paths: Map<string, string>): Promise<void> =>
    eachBlob(repo, paths.keys(), (oid, blob) => {
      const path = paths.get(oid) ?? '';
      if (blob === 'missing') missing++;
      const decoded = typeof blob === 'string' ? null : decodeText(blob, isTextPath(path));
      found.set(oid, decoded ? find(path, splitLines(decoded.text)) : []);
    });
  await scan(new Map(edits.map(({ newOid, path }) => [newOid, path])));
  const suspects = edits.filter(({ newOid }) => found.get(newOid)?.some(({ doubt }) => doubt === null));
  await scan(new Map(suspects.flatMap(({ oldOid, path }) => (oldOid && !found.has(oldOid) ? [[oldOid, path]] : []))));
  leave(missing, 'They could not be fetched. Review again with the remote in reach, or in a full clone.');

  return suspects.flatMap(({ commit, oldOid, newOid }) => {
    const before = new Set(found.get(oldOid ?? '')?.map(({ value }) => value));
    const fresh = found.get(newOid)?.filter(({ value, doubt }) => doubt === null && !before.has(value)) ?? [];
    return fresh.map((each) => ({ ...each, commit }));
  });
}

import type { ChangeEntry } from '../../git/list-changes.js';
import { eachBlob } from '../../git/read-blobs.js';
import type { ActiveRun } from '../run/run.js';

/** A shorter value would match ordinary words. */
const SHORTEST_VALUE = 12;

/** Each file to which a diff adds a secret of the runner's, such as the key that an agent CLI is given, as a sentence. */
export async function findLeaks({ project, redactor }: ActiveRun, entries: readonly ChangeEntry[]): Promise<string[]> {
  const variables = Object.entries(project.env)
    .map(([name, value = '']) => ({ name, value: value.trim() }))
    .filter(({ value }) => value.length >= SHORTEST_VALUE);
  const held = new Map<string | null, typeof variables>();
  const oids = entries.flatMap(({ oldOid, newOid }) => (newOid === null ? [] : [newOid, oldOid ?? newOid]));
  await eachBlob(project.repo, oids, (oid, blob) =>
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

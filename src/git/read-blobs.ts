import { fetchBlobs } from './fetch.js';
import type { Repository } from './open-repository.js';

/** Larger files are not read. */
export const MAX_FILE_BYTES = 4 * 1024 * 1024;

export type Blob = Buffer | 'too large' | 'missing';

/** Reads files by object id, in one process. */
export async function readBlobs(repo: Repository, oids: Iterable<string>): Promise<Map<string, Blob>> {
  const blobs = new Map<string, Blob>();
  await eachBlob(repo, oids, (oid, blob) => blobs.set(oid, blob));
  return blobs;
}

/** Like `readBlobs`, holding one file in memory at a time. */
export async function eachBlob(
  repo: Repository,
  oids: Iterable<string>,
  visit: (oid: string, blob: Blob) => unknown,
): Promise<void> {
  const wanted = [...new Set(oids)];
  if (wanted.length === 0) return;
  await fetchBlobs(repo, wanted);
  await repo.git.run(['cat-file', '--batch', '--buffer'], {
    input: `${wanted.join('\n')}\n`,
    onData: blobReader(visit),
  });
}

/** The stream is `<oid> <type> <size>\n<content>\n`, or `<oid> missing\n`, again and again. */
export function blobReader(visit: (oid: string, blob: Blob, type?: string) => unknown): (chunk: Buffer) => void {
  let header = '';
  let current: { oid: string; type: string; content: Buffer | null; size: number; read: number } | null = null;
  return (chunk) => {
    for (let at = 0; at < chunk.length;) {
      if (current === null) {
        const end = chunk.indexOf(10, at);
        header += chunk.toString('latin1', at, end < 0 ? chunk.length : end);
        if (end < 0) return;
        at = end + 1;
        const [oid = '', type = '', length] = header.endsWith(' missing') ? [header.slice(0, -8)] : header.split(' ');
        const size = Number(length);
        header = '';
        if (length === undefined) visit(oid, 'missing');
        else current = { oid, type, size, read: 0, content: size > MAX_FILE_BYTES ? null : Buffer.alloc(size) };
      } else {
        const taken = Math.min(current.size + 1 - current.read, chunk.length - at);
        if (current.content && current.read < current.size) chunk.copy(current.content, current.read, at, at + taken);
        current.read += taken;
        at += taken;
        if (current.read > current.size) {
          visit(current.oid, current.content ?? 'too large', current.type);
          current = null;
        }
      }
    }
  };
}

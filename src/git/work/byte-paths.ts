/** A file's name need not be UTF-8, so a path here is a string with one character for each of its bytes. */
export type BytePath = string;

const NOT_ASCII = /[\x80-\uffff]/;

export function toBytePath(text: string): BytePath {
  return Buffer.from(text).toString('latin1');
}

export function fromBytePath(path: BytePath): string {
  return NOT_ASCII.test(path) ? Buffer.from(path, 'latin1').toString() : path;
}

/** What `node:fs` takes for `path` under the folder `root`. */
export function hostPath(root: string, path: BytePath): string | Buffer {
  return NOT_ASCII.test(path) ? Buffer.from(`${toBytePath(root)}/${path}`, 'latin1') : `${root}/${path}`;
}

export function joinRecords(records: readonly BytePath[]): Buffer {
  return Buffer.from(records.map((record) => `${record}\0`).join(''), 'latin1');
}

export function splitRecords(output: Buffer): BytePath[] {
  return output.toString('latin1').split('\0').slice(0, -1);
}

/** The folders that hold `path`, innermost first. */
export function foldersOf(path: BytePath): BytePath[] {
  const folders = [];
  for (let at = path.lastIndexOf('/'); at > 0; at = path.lastIndexOf('/', at - 1)) folders.push(path.slice(0, at));
  return folders;
}

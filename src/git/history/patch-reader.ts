/** One run of changed lines, and the unchanged line on each side of it, which is empty at an end of the file. */
export interface PatchRun {
  above: string;
  removed: string[];
  added: string[];
  below: string;
}

/** What an edit did to a file. Empty if that is not text, or too much to keep. */
export type Patch = PatchRun[];

const MOST_LINES = 600;
const LINE_BYTES = 2000;

/** Reads git's patches, made with one line of context, into `patches` by `<old id>..<new id>`. No id is no file. */
export function patchReader(patches: Map<string, Patch>): (chunk: Buffer) => void {
  let patch: Patch = [];
  let open: PatchRun | null = null;
  let [above, lines, inHunk] = ['', 0, false];
  const readLine = (line: string): void => {
    const [mark, text] = [line[0], line.slice(1).replace(/\r$/, '')];
    if (mark === '\\') return;
    if (inHunk && (mark === '+' || mark === '-')) {
      if (++lines > MOST_LINES) return void patch.splice(0);
      if (open === null) patch.push((open = { above, removed: [], added: [], below: '' }));
      return void (mark === '+' ? open.added : open.removed).push(text);
    }
    above = mark === ' ' ? text : '';
    if (open) open.below = above;
    open = null;
    inHunk = mark === '@' || mark === ' ';
    if (!line.startsWith('index ')) return;
    [patch, lines] = [[], 0];
    patches.set(line.split(' ')[1]?.replace(/\b0+\b/, '') ?? '', patch);
  };

  let pending: Buffer = Buffer.alloc(0);
  return (chunk) => {
    const bytes = Buffer.concat([pending, chunk]);
    let at = 0;
    for (let end; (end = bytes.indexOf(10, at)) >= 0; at = end + 1) {
      readLine(bytes.toString('utf8', at, Math.min(end, at + LINE_BYTES)));
    }
    pending = bytes.subarray(at, at + LINE_BYTES);
  };
}

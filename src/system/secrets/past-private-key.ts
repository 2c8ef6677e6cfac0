/** Well over the largest key in use, with a prefix on each line. */
const LONGEST_KEY = 16 * 1024;
const MARK = /-----(BEGIN|END) [A-Z ]*PRIVATE KEY[A-Z ]*-----/g;
const KEY_LINES = /^[^\n]*(?:\n[^\n]{0,80}[A-Za-z0-9+/]{40}[^\n]*)*/;

/** Where the private key that lies across `at` ends, or else `at`. Masking knows a key only by its first line. */
export function pastPrivateKey(text: string, at: number): number {
  const start = Math.max(0, at - LONGEST_KEY);
  const marks = [...text.slice(start, at + LONGEST_KEY).matchAll(MARK)].map(({ 0: whole, 1: kind, index }) => ({
    kind,
    from: start + index,
    to: start + index + whole.length,
  }));
  // An earlier cut may have taken the first line, and the key may lack its last.
  const next = marks.find(({ kind, from, to }) => (kind === 'END' ? to > at : from >= at));
  if (next?.kind === 'END') return next.to;
  if (marks.findLast(({ from }) => from < at)?.kind !== 'BEGIN') return at;
  const end = at + (KEY_LINES.exec(text.slice(at, at + LONGEST_KEY))?.[0].length ?? 0);
  return Math.min(end, next?.from ?? end);
}

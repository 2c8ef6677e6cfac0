const SHORTEST_LINE = 6;
const [NEWLINE, SPACE, HASH, SLASH, TILDE] = [10, 32, 35, 47, 126];

/**
 * Visits a hash of each two neighbouring lines, until `visit` returns true. It works on raw bytes, so that files can be
 * ruled out at the speed at which git unpacks them. A line counts up to what may start a comment, without white space;
 * short lines are passed over.
 */
export function someLinePair(bytes: Uint8Array, visit: (hash: number) => boolean): boolean {
  let previous = 0;
  let hash = 0;
  let length = 0;
  let isOver = false;
  for (let i = 0, end = bytes.length; i <= end; i++) {
    const byte = i < end ? (bytes[i] ?? NEWLINE) : NEWLINE;
    if (byte === NEWLINE) {
      if (length >= SHORTEST_LINE) {
        if (visit((Math.imul(previous, 0x9e3779b1) ^ hash) >> 1)) return true;
        previous = hash;
      }
      hash = length = 0;
      isOver = false;
    } else if (byte === HASH || byte === SLASH) {
      isOver = true;
    } else if (!isOver && byte > SPACE && byte <= TILDE) {
      hash = (Math.imul(hash, 31) + byte) | 0;
      length++;
    }
  }
  return false;
}

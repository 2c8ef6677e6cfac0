const SHORTEST = 6;
const [NEWLINE, SPACE, HASH, DASH, SLASH, TILDE] = [10, 32, 35, 45, 47, 126];

/** A hash of each line, up to what may start a comment and without white space. Short lines have none. */
export function lineHashes(bytes: Uint8Array): Int32Array {
  const hashes: number[] = [];
  let hash = 0;
  let length = 0;
  let last = 0;
  let isOver = false;
  for (let i = 0, end = bytes.length; i <= end; i++) {
    const byte = i < end ? (bytes[i] ?? NEWLINE) : NEWLINE;
    if (byte === NEWLINE) {
      if (length >= SHORTEST) hashes.push(hash >> 1);
      hash = length = last = 0;
      isOver = false;
    } else if (!isOver && byte > SPACE && byte <= TILDE) {
      isOver = byte === HASH || byte === SLASH || (byte === DASH && last === DASH);
      last = byte;
      if (isOver || byte === DASH) continue;
      hash = (Math.imul(hash, 31) + byte) | 0;
      length++;
    }
  }
  return new Int32Array(hashes);
}

import { isUtf8 } from 'node:buffer';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { chardet } from 'jschardet';

export interface DecodedText {
  text: string;
  encoding: 'UTF-8' | 'UTF-16' | 'Latin-1';
}

const ENCODINGS = { includeEncodings: ['utf-8', 'utf-16', 'utf-16-le', 'utf-16-be', 'cp1252'] };
/** Words or shell code in one-byte characters. Real UTF-16 has no such run. */
const ONE_BYTE_CODE = /[a-z][\n a-z./|()=;-]{13}/;
const SAMPLE_LENGTH = 8000;

/** The text of bytes in UTF-8, UTF-16 or Windows-1252, with or without a byte order mark. */
export function decode(bytes: Buffer): DecodedText {
  // The detector takes 60 MB when it is first used, which a review of plain UTF-8 does not need.
  const isPlain = isUtf8(bytes) && !bytes.includes(0);
  const name = (isPlain ? null : chardet.detect(bytes, ENCODINGS).encoding) ?? 'utf-8';
  const encoding = name.includes('16') ? 'UTF-16' : isUtf8(bytes) ? 'UTF-8' : 'Latin-1';
  return { text: legacyHookDecode(bytes, name.replace('16-', '16')), encoding };
}

/**
 * Decodes a file of the repository, or returns null for one that is not text. Neither a NUL nor a false byte order mark
 * can hide code: git calls the first binary, and the second would turn the code into noise.
 * `expectText` is for files whose name or past says that they are text.
 */
export function decodeText(bytes: Buffer, expectText = false): DecodedText | null {
  const claimed = decode(bytes);
  const decoded = claimed.encoding === 'UTF-16' && !isReallyWide(bytes) ? asItStands(bytes) : claimed;
  const { text, encoding } = decoded;
  const valid = encoding === 'UTF-8';
  const tolerated = expectText || text.startsWith('#!') ? (valid ? 1 : 0.08) : valid ? 0.1 : 0.005;
  return controlShare(text) > tolerated || (!expectText && text.startsWith('%PDF-')) ? null : decoded;
}

/**
 * One NUL can make a script look like UTF-16. The real thing comes in whole pairs of bytes, and has a byte order mark or
 * starts with a NUL in nearly every pair.
 */
function isReallyWide(bytes: Buffer): boolean {
  const sample = bytes.subarray(0, SAMPLE_LENGTH);
  const hasMark = /^(fffe|feff)/.test(bytes.toString('hex', 0, 2));
  const hasNuls = hasMark ? bytes.includes(0) : sample.filter((byte) => byte === 0).length > sample.length * 0.45;
  return bytes.length % 2 === 0 && hasNuls && !ONE_BYTE_CODE.test(bytes.toString('latin1'));
}

function asItStands(bytes: Buffer): DecodedText {
  return { text: bytes.toString('utf8'), encoding: isUtf8(bytes) ? 'UTF-8' : 'Latin-1' };
}

/** Lines as git counts them, without their endings. */
export function splitLines(text: string): string[] {
  const lines = text.split(/\r?\n/);
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

function controlShare(text: string): number {
  const length = Math.min(text.length, SAMPLE_LENGTH);
  let controls = 0;
  for (let i = 0; i < length; i++) {
    const code = text.charCodeAt(i);
    if (code < 9 || (code > 13 && code < 32 && code !== 27)) controls++;
  }
  return length === 0 ? 0 : controls / length;
}

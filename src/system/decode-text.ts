import { isUtf8 } from 'node:buffer';

export interface DecodedText {
  text: string;
  encoding: 'UTF-8' | 'UTF-16' | 'Latin-1';
}

const SAMPLE_BYTES = 8000;
/** Code in one-byte characters, which a false byte order mark would turn into noise. UTF-16 has no such run. */
const NARROW_TEXT = /[a-z][\n a-z./|()=;-]{13}/;

/**
 * Decodes a file, or returns null for one that is not text. A stray NUL does not make a file binary, as it does for
 * git: that would be a way to hide code. `expectText` is for files whose name or past says that they are text.
 */
export function decodeText(bytes: Buffer, expectText = false): DecodedText | null {
  const utf16 = decodeUtf16(bytes);
  if (utf16 !== null && controlShare(utf16) < 0.01) return { text: utf16, encoding: 'UTF-16' };
  const valid = isUtf8(bytes);
  const text = valid ? bytes.toString('utf8').replace(/^\uFEFF/, '') : decodeWithLatin1(bytes);
  const tolerated = expectText || text.startsWith('#!') ? (valid ? 1 : 0.08) : valid ? 0.1 : 0.005;
  if (controlShare(text) > tolerated || (!expectText && text.startsWith('%PDF-'))) return null;
  return { text, encoding: valid ? 'UTF-8' : 'Latin-1' };
}

/** Lines as git counts them, without their endings. */
export function splitLines(text: string): string[] {
  const lines = text.split(/\r?\n/);
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

function decodeUtf16(bytes: Buffer): string | null {
  if (bytes.length < 2 || bytes.length % 2 !== 0) return null;
  const order = byteOrder(bytes);
  if (order === null || NARROW_TEXT.test(bytes.toString('latin1'))) return null;
  return (order === 'big' ? Buffer.from(bytes).swap16() : bytes).toString('utf16le').replace(/^\uFEFF/, '');
}

function byteOrder(bytes: Buffer): 'little' | 'big' | null {
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  if (!bytes.includes(0)) return null;
  const mark = bytes.readUInt16LE(0);
  if (mark === 0xfeff || mark === 0xfffe) return mark === 0xfeff ? 'little' : 'big';
  // With no byte order mark, only text that is nearly all ASCII can be told from other data.
  const zeros = (offset: number): number => sample.filter((byte, i) => i % 2 === offset && byte === 0).length;
  if (zeros(1) > sample.length * 0.45 && zeros(0) === 0) return 'little';
  return zeros(0) > sample.length * 0.45 && zeros(1) === 0 ? 'big' : null;
}

/** Line by line, so that one stray byte does not garble the UTF-8 in the rest of the file. */
function decodeWithLatin1(bytes: Buffer): string {
  return bytes.toString('latin1').replace(/^.*[\x80-\xff].*$/gm, (line) => {
    const raw = Buffer.from(line, 'latin1');
    return isUtf8(raw) ? raw.toString('utf8') : line;
  });
}

function controlShare(text: string): number {
  const length = Math.min(text.length, SAMPLE_BYTES);
  let controls = 0;
  for (let i = 0; i < length; i++) {
    const code = text.charCodeAt(i);
    if (code < 9 || (code > 13 && code < 32 && code !== 27)) controls++;
  }
  return length === 0 ? 0 : controls / length;
}

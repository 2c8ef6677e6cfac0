import { isUtf8 } from 'node:buffer';
import { decodeText } from '../system/decode-text.js';
import { type Checked, type Source, refused } from './source.js';

/** Bytes 0x80 to 0x9F as Windows means them. Some versions of Node's `TextDecoder` give control characters. */
const WINDOWS_1252 = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8DŽ\x8F\x90‘’“”•–—˜™š›œ\x9DžŸ';
/** Western text has no such run. Cyrillic, Arabic or CJK in a legacy code page has little else. */
const OTHER_CODE_PAGE = /[\x80-\x9f\xa1-\xff]{4}/;
/** A key or some words in one-byte characters, which UTF-16 never spells. */
const NARROW = /[a-z]{4}: |(?: [a-z]{2,20}){3}/;
const MIXED = 'It is partly UTF-8 and partly UTF-16, as `>>` in PowerShell leaves a file. Save all of it as UTF-8.';

/** The text of a config, lens, workflow or policy, however an editor saved it. */
export function decodeSource(file: string, bytes: Buffer): Checked<Source> {
  const raw = bytes.toString('latin1');
  if (/(?:\w\0){3}/.test(raw) && NARROW.test(raw)) return refused(file, null, MIXED);
  const wide = decodeWide(bytes);
  const decoded = wide ?? decodeText(bytes, true)?.text;
  if (decoded === undefined || decoded.includes('\0')) {
    return refused(file, null, 'It is not text in UTF-8 or UTF-16. Save it as UTF-8.');
  }
  const lines = decoded.replace(/^\uFEFF+/, '').split(/(?<!\r)\r+\n|[\r\n]/);
  if (wide !== null || isUtf8(bytes)) return { value: { file, text: lines.join('\n') }, problems: [] };

  const garbled = lines.findIndex((line) => OTHER_CODE_PAGE.test(line.replace(/(^|\s)#.*/, '')));
  if (garbled >= 0) {
    return refused(file, garbled + 1, 'This line is in an encoding that cannot be told. Save the file as UTF-8.');
  }
  const text = lines.join('\n').replace(/[\x80-\x9f]/g, (byte) => WINDOWS_1252.charAt(byte.charCodeAt(0) - 0x80));
  return { value: { file, text }, problems: [] };
}

/** With no byte order mark, the zero halves of spaces, line breaks and keys tell the order, whatever the script. */
function decodeWide(bytes: Buffer): string | null {
  if (bytes.length < 2 || bytes.length % 2 !== 0) return null;
  const mark = bytes.readUInt16LE(0);
  const zeros = (offset: number): number => bytes.filter((byte, i) => i % 2 === offset && byte === 0).length;
  const isMarked = mark === 0xfeff || mark === 0xfffe;
  const isBig = isMarked ? mark === 0xfffe : zeros(0) > zeros(1);
  const text = (isBig ? Buffer.from(bytes).swap16() : bytes).toString('utf16le');
  // A stray NUL in one-byte text gives neither a word nor a line break.
  return isMarked || /\w{3}|\n[^]*\n| [^]* /.test(text) ? text : null;
}

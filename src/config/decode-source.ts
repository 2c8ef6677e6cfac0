import { decode } from '../system/index.js';
import { type Checked, type Source, refused } from './source.js';

/** Western text has no such run. Cyrillic, Arabic or CJK in a legacy code page has little else. */
const OTHER_CODE_PAGE = /[^\0-\x7f\xa0]{4}/;
/** A key or some words in one-byte characters, which UTF-16 never spells. */
const NARROW = /[a-z]{4}: |(?: [a-z]{2,20}){3}/;
const MIXED = 'It is partly UTF-8 and partly UTF-16, as `>>` in PowerShell leaves a file. Save all of it as UTF-8.';

/** The text of a config, lens, workflow or policy, however an editor saved it. What would be misread is refused. */
export function decodeSource(file: string, bytes: Buffer): Checked<Source> {
  const raw = bytes.toString('latin1');
  if (/(?:\w\0){3}/.test(raw) && NARROW.test(raw)) return refused(file, null, MIXED);
  const whole = decode(bytes);
  if (whole.text.includes('\0') || (whole.encoding === 'UTF-16' && bytes.length % 2 !== 0))
    return refused(file, null, 'It is not text in UTF-8 or UTF-16. Save it as UTF-8.');
  // One line may have been added in another encoding than the rest.
  const parts =
    whole.encoding === 'Latin-1' ? raw.split('\n').map((line) => decode(Buffer.from(`${line}\n`, 'latin1'))) : [whole];
  const garbled = parts.findIndex(
    ({ text, encoding }) => encoding === 'Latin-1' && OTHER_CODE_PAGE.test(text.replace(/(^|\s)#.*/, '')),
  );
  if (garbled >= 0) {
    return refused(file, garbled + 1, 'This line is in an encoding that cannot be told. Save the file as UTF-8.');
  }
  const joined = parts.map(({ text }) => text).join('');
  const text = (parts[0] === whole ? joined : joined.slice(0, -1)).replace(/^\uFEFF+/, '');
  return { value: { file, text: text.replace(/(?<!\r)\r+\n|\r/g, '\n') }, problems: [] };
}

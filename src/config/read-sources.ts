import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { type Blob, type Repository, SUBMODULE, SYMLINK, type Tree, readBlobs } from '../git/index.js';
import { UserError, codeOf, decode, messageOf } from '../system/index.js';
import { FOLDER, LENS_FOLDER } from './find-files.js';
import { type Checked, MAX_SOURCE_BYTES, type Source, TOO_LONG, refused } from './source.js';

/** Reads files of `tree`, in the order given. No link is followed. */
export async function readSources(repo: Repository, tree: Tree, files: readonly string[]): Promise<Checked<Source>[]> {
  const oids = files
    .flatMap((file) => tree.get(file) ?? [])
    .flatMap(({ mode, oid }) => (mode === SUBMODULE ? [] : oid));
  const blobs = await readBlobs(repo, oids);
  return files.map((file) => {
    const entry = tree.get(file);
    const wanted = file === FOLDER || file === LENS_FOLDER ? 'folder' : 'file';
    const wrongKind = (kind: string): Checked<never> =>
      refused(file, null, `This is ${kind}. Make it a plain ${wanted}.`);
    if (entry === undefined) return wrongKind('a folder');
    if (entry.mode === SYMLINK) return wrongKind('a symbolic link, and links are not followed');
    if (entry.mode === SUBMODULE) return wrongKind('a submodule');
    return wanted === 'folder' ? wrongKind('a file') : sourceOf(file, blobs.get(entry.oid) ?? 'missing');
  });
}

/** Reads the file that `--config` names. */
export async function readStandIn(file: string): Promise<Checked<Source>> {
  try {
    // A pipe has no size to ask for, so the read itself stops, one byte past the limit.
    return sourceOf(file, await buffer(createReadStream(file, { end: MAX_SOURCE_BYTES })));
  } catch (error) {
    const causes: Record<string, string> = { ENOENT: 'there is no such file', EISDIR: 'it is a folder' };
    const cause = causes[codeOf(error) ?? ''] ?? messageOf(error);
    throw new UserError(`Cannot read the config ${file}: ${cause}. Give --config the path of a YAML file.`);
  }
}

function sourceOf(file: string, blob: Blob): Checked<Source> {
  if (blob === 'missing') return refused(file, null, 'The clone lacks its content. Fetch the base branch in full.');
  if (blob === 'too large' || blob.length > MAX_SOURCE_BYTES) return refused(file, null, TOO_LONG);
  return decodeSource(file, blob);
}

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
  if (whole.text.includes('\0')) return refused(file, null, 'It is not text in UTF-8 or UTF-16. Save it as UTF-8.');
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

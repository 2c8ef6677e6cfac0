import type { Report } from '../review/index.js';
import { listSome, shortSha } from '../system/index.js';

/** Which files the config extends, and at which commits: one sentence, or none. `code` marks a name as code. */
export function extendsLines(
  { extends: files = [] }: Pick<Report, 'extends'>,
  code = (text: string): string => text,
): string[] {
  const read = files.map(({ file, commit }) => `${code(file)} at ${code(shortSha(commit))}`);
  return read.length === 0 ? [] : [`The config extends ${listSome(read)}.`];
}

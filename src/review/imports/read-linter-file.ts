import { readFile, stat } from 'node:fs/promises';
import * as z from 'zod/mini';
import { UserError, codeOf, decode, mebibytes, messageOf, objectOf, parseJson } from '../../system/index.js';
import type { LinterOutput } from './linter-result.js';
import { parseRdjson } from './parse-rdjson.js';
import { parseSarif } from './parse-sarif.js';

export const MAX_IMPORT_BYTES = 64 * 1024 * 1024;

/** Rejects with the reason, as a clause, if the file does not show what a linter found. */
export async function readLinterFile(path: string): Promise<LinterOutput> {
  const file = await stat(path).catch((error: unknown) => {
    throw codeOf(error) === 'ENOENT' ? new UserError('there is no such file') : error;
  });
  if (!file.isFile()) throw new UserError('it is not a file');
  if (file.size > MAX_IMPORT_BYTES) throw new UserError(`it is larger than ${mebibytes(MAX_IMPORT_BYTES)}`);
  try {
    return parseLinterOutput(decode(await readFile(path)).text);
  } catch (error) {
    const issue = error instanceof z.core.$ZodError ? error.issues[0] : undefined;
    throw issue ? new UserError(`\`${z.core.toDotPath(issue.path)}\` is missing or of the wrong type`) : error;
  }
}

function parseLinterOutput(text: string): LinterOutput {
  if (text.trim() === '') throw new UserError('it is empty, as it is after a linter has crashed');
  const json = objectOf(readJson(text));
  if ('runs' in json) return parseSarif(json);
  if ('location' in json) return parseRdjson({ diagnostics: [json] });
  if ('diagnostics' in json || 'source' in json) return parseRdjson(json);
  throw new UserError('it is JSON, but neither SARIF 2.1 nor rdjson');
}

function readJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    // The form `rdjsonl` has one diagnostic on each line.
    const diagnostics = text.trim().split(/\s*\n/).map(parseJson);
    if (diagnostics.every((each) => 'location' in objectOf(each))) return { diagnostics };
    throw new UserError(`it is not JSON (${messageOf(error)})`);
  }
}

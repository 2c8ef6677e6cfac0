import type { FunctionSpan } from './find-complexity.js';
import { readSyntax } from './read-syntax.js';

/** Every function that has a name or is passed to a call, outer before inner. Null when the file was not parsed. */
export async function readFunctions(path: string, lines: readonly string[]): Promise<FunctionSpan[] | null> {
  return (await readSyntax(path, lines))?.functions.slice() ?? null;
}

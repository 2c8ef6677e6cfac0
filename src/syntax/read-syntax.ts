import { type Ballast, findBallast } from './find-ballast.js';
import { type Complexity, findComplexity } from './find-complexity.js';
import { type EmptyHandler, findEmptyHandlers } from './find-empty-handlers.js';
import { type FunctionSpan, findFunctions } from './find-functions.js';
import { type Tests, findTests } from './find-tests.js';
import type { Language } from './language.js';
import { languageOf } from './languages.js';
import { withTree } from './with-tree.js';

/** Everything that is read from a file's tree, as plain data. A new kind of fact is a field here and a `find` file. */
export interface Syntax {
  functions: FunctionSpan[];
  emptyHandlers: EmptyHandler[];
  ballast: Ballast;
  complexity: Complexity[];
  tests: Tests;
}

/** Probes share a change's arrays of lines, so each version of a file is parsed once, and forgotten with the change. */
const known = new WeakMap<readonly string[], Map<Language, Promise<Syntax | null>>>();

/** Null when the language is not supported or the file was not parsed. The result is shared: do not change it. */
export async function readSyntax(path: string, lines: readonly string[]): Promise<Syntax | null> {
  const language = languageOf(path, lines);
  if (!language) return null;
  const readings = known.get(lines) ?? new Map<Language, Promise<Syntax | null>>();
  const syntax =
    readings.get(language) ??
    withTree(language, lines, (root) => ({
      functions: findFunctions(root, language),
      emptyHandlers: findEmptyHandlers(root, language, lines),
      ballast: findBallast(root, language, lines),
      complexity: findComplexity(root, language),
      tests: findTests(root, language, lines),
    }));
  known.set(lines, readings.set(language, syntax));
  return syntax;
}

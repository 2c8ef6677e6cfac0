import { languageOf } from './languages.js';
import { isTooLarge } from './with-tree.js';

/**
 * Whether a file's text shows that it has none of these, which spares loading its grammar and parsing it. False for a
 * file that would not be parsed, so that the caller still learns of that.
 */
export function lacks(fact: 'emptyHandlers' | 'tests', path: string, lines: readonly string[]): boolean {
  const language = languageOf(path, lines);
  if (!language || isTooLarge(lines)) return false;
  if (fact === 'tests') return !lines.some((line) => language.tests?.hint.test(line));
  return Object.keys(language.emptyHandlers).length === 0 || language.handlerHint?.test(lines.join('\n')) === false;
}

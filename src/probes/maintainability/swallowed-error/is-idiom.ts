import type { ChangedFile } from '../../../git/change.js';
import { isTestPath } from '../../../git/file-kinds.js';
import type { Swallow } from './find-swallows.js';
import { isBuildCommand } from './is-build-command.js';

/** Workflow steps whose failure says nothing about the code. */
const CHORE = /\b(label|comment|notify|notification|cache|clean ?up|upload|codecov|coveralls)s?\b/i;
const ASSERTS = /\b(expect|assert\w*|should)\b|\bt\.(equal|same|ok|is|strict\w+|deep\w+)\b/;
const TEST_SUPPORT = /(^|\/)((testsuite|playgrounds?)\/|(vi)?test[-_.]?(utils?|setup|helpers?)\b)/i;
/** The name promises that failure is an ordinary answer. */
const ATTEMPT = /(^|\.)_?(try|maybe|safe|can|is|has)([A-Z_]|$)|(Quietly|Silently|_quietly|_silently)$/;
/** How many lines above a handler a fallback is looked for. */
const NEARBY = 20;

/** Single statements whose purpose says why they may fail. */
const IDIOMS = [
  // An optional dependency or feature.
  /^(import|from)\s|\b(require|import|createRequire)\(|\?\.\(/,
  // Clearing up what may be gone already.
  /^(await )?([\w.]+\.)?(unlink|rm|rmdir|rmtree|close|kill|destroy|disconnect|terminate|abort|cancel)(Sync)?\(/,
  // One candidate among several: the first that is found is returned.
  /^return\s+[\w.]*(resolve|find|lookup|locate)\w*\(/i,
  // A cache that cannot be written only costs time.
  /\b(write|save|store|put)\w*\(\s*[\w.]*cache|^(await )?[\w.]*cache\.(write|save|store|put|set)\(/i,
];

/** Whether a reader can tell without a comment why the failure does not matter. */
export function isIdiom({ kind, guarded, within, line, endLine }: Swallow, { path, after }: ChangedFile): boolean {
  if (kind === 'or-true') return false;
  if (kind === 'continue-on-error') return CHORE.test(guarded) && !isBuildCommand(guarded);
  // Tests provoke errors on purpose; the fault is to swallow an assertion with them.
  if (isTestPath(path) || TEST_SUPPORT.test(path)) return !ASSERTS.test(guarded);
  if (ATTEMPT.test(within ?? '')) return true;
  const code = guarded.replace(/^\{|\}$/g, '').trim();
  // A test of whether something works: the caller, the loop or the next lines act on the answer.
  if (/\b(return [Tt]rue|break);?$/.test(code) || isResultTested(code, after.slice(endLine, endLine + 3))) return true;
  // A promise that is kept in a variable is awaited elsewhere: this only marks its rejection as handled.
  if (kind === 'promise' && /^[\w.#]+$/.test(code)) return true;
  if (!isOneStatement(code)) return false;
  return IDIOMS.some((idiom) => idiom.test(code)) || hasFallback(code, after.slice(Math.max(0, line - NEARBY), line));
}

/** A better value for a variable that has one already. Data that is there and cannot be parsed is another matter. */
function hasFallback(code: string, above: readonly string[]): boolean {
  const [, name, value = ''] = /^(\w+) = (.*)/s.exec(code) ?? [];
  if (name === undefined || /\b(await|parse|loads?)\b/.test(value)) return false;
  const assignments = above.join('\n').match(new RegExp(`\\b${name}(: [^=\\n]{1,80})? ?=(?!=)`, 'g')) ?? [];
  return assignments.length > 1 || new RegExp(`(?<!\\.)\\b${name}\\b`).test(value);
}

function isResultTested(code: string, next: readonly string[]): boolean {
  const tested = new Set(next.filter((line) => /^\s*if\b/.test(line)).flatMap((line) => line.match(/\w+/g) ?? []));
  return [...code.matchAll(/^[ \t]*(\w+) = /gm)].some(([, name = '']) => tested.has(name));
}

function isOneStatement(code: string): boolean {
  let depth = 0;
  for (const [token] of code.replace(/;$/, '').matchAll(/[()[\]{};]|(?<!\n)\n(?!\s*[.?:])/g)) {
    if ('([{'.includes(token)) depth++;
    else if (')]}'.includes(token)) depth--;
    else if (depth === 0) return false;
  }
  return true;
}

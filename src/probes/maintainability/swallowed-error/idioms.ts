import { type ChangedFile, isTestPath } from '../../../git/index.js';
import { type Swallow, isBuildCommand, isCleanUp } from './find-swallows.js';

/** Workflow steps whose failure says nothing about the code. */
const CHORE = /\b(label|comment|notify|notification|cache|clean ?up|clear|delete|prune|upload|codecov|coveralls)s?\b/i;
const ASSERTS = /\b(expect|assert\w*|should)\b|\bt\.(equal|same|ok|is|strict\w+|deep\w+)\b/;
/** In Java a failed assertion is an `Error`, which a `catch` of an exception lets through. */
const CATCHES_ASSERTION = /\bcatch\s*\([^)]*(Throwable|Error|Failure)\b/;
const TEST_SUPPORT = /(^|\/)((testsuite|playgrounds?)\/|(vi)?test[-_.]?(utils?|setup|helpers?)\b)/i;
const SHOWCASE = /^((web)?site|_?examples?|bench(es|marks?)?)\//;
const NESTED_SHOWCASE = /(^|\/)(_?examples?|bench(es|marks?)?)\/|[._]bench(mark)?\.\w+$/;
/** Below a source root, `com/example` is a package's name. */
const PACKAGE_PATH = /(?<=^|\/)(java|com|org)\/.*\//;
/** The name promises that failure is an ordinary answer. */
const ATTEMPT =
  /(^|\.)_?([tT]ry|maybe|[sS]afe|[cC]an|[iI]s|[hH]as|opt|[sS]upports|[dD]etect|[gG]uess)([A-Z_]|$)|\w\?$|(Quietly|Silently|_quietly|_silently|Or(Null|Default)|_or_(none|default))$/;
/** A function that clears up has nobody left to tell. */
const FINALISER = /(^|\.)_*(del|a?close|clean_?up|dispose|destroy|tear_?down|finali[sz]e)_*$/i;
/** A call that clears up what may be gone already. */
const CLEARS_UP =
  /^((await|void) )?([\w$#.?!]|->|\(\))*?\b(unlink|rm|rm_r?f|rmdir|rmtree|os\.remove|(File|Directory)\.Delete|a?close|kill|destroy|disconnect|terminate|abort|cancel|dispose|shutdown|release(Lock)?|clean_?up|unsubscribe)(A?sync)?\b/i;
/** How many lines above a handler a fallback is looked for. */
const NEARBY = 20;

/** Single statements whose purpose says why they may fail. */
const IDIOMS = [
  // An optional dependency or feature.
  /^(import|from)\s|\b(require|import|createRequire)\(|\?\.\(/,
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
  if (isTestPath(path) || TEST_SUPPORT.test(path)) {
    const letsThrough = path.endsWith('.java') && !CATCHES_ASSERTION.test(after.slice(line - 1, endLine).join(' '));
    return letsThrough || !ASSERTS.test(guarded);
  }
  if (SHOWCASE.test(path) || ATTEMPT.test(within ?? '') || FINALISER.test(within ?? '')) return true;
  const code = guarded.replace(/^\{|\}$/g, '').trim();
  // A test of whether something works: the caller, the loop or the next lines act on the answer.
  if (/\b(return [Tt]rue|break);?$/.test(code) || isResultTested(code, after.slice(endLine, endLine + 3))) return true;
  if (kind !== 'promise' && fallsThrough(code, after.slice(line - 1, line + NEARBY), endLine - line)) return true;
  // A promise that is kept in a variable is awaited elsewhere: this only marks its rejection as handled.
  if (kind === 'promise' && /^[\w.#]+$/.test(code)) return true;
  // The last step of a chain says what it is for.
  const statements = statementsOf(kind === 'promise' ? code.replace(/^[^]*\.then\([\w\s(),]*=>\s*/, '') : code);
  if (statements.length > 0 && statements.every((statement) => CLEARS_UP.test(statement))) return true;
  if (statements.length > 1) return false;
  return IDIOMS.some((idiom) => idiom.test(code)) || hasFallback(code, after.slice(Math.max(0, line - NEARBY), line));
}

/** Whether the failure costs the product nothing: it is that of a clean-up, or of an example or a benchmark. */
export function isMinor({ kind, guarded, command }: Swallow, { path }: ChangedFile): boolean {
  if (kind === 'or-true') return isCleanUp(guarded);
  if (kind === 'continue-on-error') return isCleanUp(command ?? '');
  return NESTED_SHOWCASE.test(path.replace(PACKAGE_PATH, ''));
}

/** A better value for a variable that has one already. Data that is there and cannot be parsed is another matter. */
function hasFallback(code: string, above: readonly string[]): boolean {
  const [, name, value = ''] = /^(\w+) = (.*)/s.exec(code) ?? [];
  if (name === undefined || /\b(await|parse|loads?)\b/.test(value)) return false;
  const assignments = above.join('\n').match(new RegExp(`\\b${name}(: [^=\\n]{1,80})? ?=(?!=)`, 'g')) ?? [];
  return assignments.length > 1 || new RegExp(`(?<!\\.)\\b${name}\\b`).test(value);
}

/**
 * Success returns, and the code after the handler has another answer: a default, the next way, or an error. To return
 * nothing is no answer, since the caller cannot tell the failure from an absence. `lines` start at the handler.
 */
function fallsThrough(code: string, lines: readonly string[], length: number): boolean {
  if (!/(^|[{;)])[ \t]*return\b(?!;|$)/m.test(code)) return false;
  const indentOf = (text = ''): number => text.search(/\S/);
  const next = lines.slice(length + 1).find((text) => /\w/.test(text) && !/^\s*(\/\/|\/?\*|#)/.test(text));
  if (next === undefined || /^\s*return\b\s*(null|undefined|None|nil)?;?\s*$/.test(next)) return false;
  return indentOf(next) >= indentOf(lines[0]) || (indentOf(next) > 0 && /^\s*(return|throw|raise)\b/.test(next));
}

function isResultTested(code: string, next: readonly string[]): boolean {
  const tested = new Set(next.filter((line) => /^\s*if\b/.test(line)).flatMap((line) => line.match(/\w+/g) ?? []));
  return [...code.matchAll(/^[ \t]*(\w+) = /gm)].some(([, name = '']) => tested.has(name));
}

function statementsOf(code: string): string[] {
  const statements: string[] = [];
  let [depth, start] = [0, 0];
  for (const { 0: token, index } of code.matchAll(/[()[\]{};]|(?<!\n)\n(?!\s*[.?:])/g)) {
    if ('([{'.includes(token)) depth++;
    else if (')]}'.includes(token)) depth--;
    else if (depth === 0) {
      statements.push(code.slice(start, index));
      start = index + 1;
    }
  }
  return [...statements, code.slice(start)].map((text) => text.trim()).filter((text) => text !== '');
}

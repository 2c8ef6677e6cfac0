import { assertionsOf } from './assertions.js';
import type { Version } from './pair-tests.js';

/** How much an assertion pins down. One that is not understood counts as exact, and is never what was loosened. */
export const STRENGTH = { nothing: 0, presence: 1, part: 2, exact: 3 } as const;

/** An assertion, taken apart in the same way for every library. */
export interface Claim {
  line: number;
  /** Without white space. */
  text: string;
  /** Its own names, outside all brackets, such as `expect.not.toBe`. */
  matcher: string;
  /** The expressions that it is given or compares, without white space. */
  operands: string[];
  /** Null if it is not understood. */
  strength: number | null;
}

const ERROR = /throw|raises|rejects|panic|(^|\.)(Equal)?Error(Is|As|Contains)?f?$/i;
const ANY_ERROR = /^(t|err|(Base|Runtime)?Exception(\.class)?|Error|Throwable\.class)$|=>|->|^(lambda|func)/;
/** The first that matches decides. */
const MATCHERS: [RegExp, number][] = [
  [
    /(\.not\.(to\.)?|not_?)(tobe|to)?(null|nil|none|undefined|empty|zero|(strict|deep)*equals?|same)?f?$|_ne$/i,
    STRENGTH.presence,
  ],
  [
    /((?<!un)defined|truthy|exists?|ispresent|instance_?(of)?|istype|typeof|\.be\.an?|\.be\.ok|called|called_once)$/i,
    STRENGTH.presence,
  ],
  [
    /contain|include|(?<!Elements)match(?!\w*snapshot)|regex|greater|less|above|below|least|most|between|positive|assertIn$|(starts|ends)_?with|subset|length|size$|\.Len$|calledtimes/i,
    STRENGTH.part,
  ],
  [
    /equal|ElementsMatch|closeto|indelta|(\.|_)(eq|eql|is|same|strictSame|toBe|Exactly)$|assertSame|snapshot|called(_once)?_?with/i,
    STRENGTH.exact,
  ],
];
const CONDITION =
  /^(if|assert|assert\.(ok|True)|require\.True|assertTrue|t\.(ok|true|assert\.ok))$|\.(isTrue|toBeTruthy)$/;
const CONDITIONS: [RegExp, number | null][] = [
  // As strict as a comparison of the length, and as one of the whole.
  [/^[^!]*\.is_?empty\( *\)$/i, null],
  [/^(true|True|1)$|(\bor|\|\|) (True|true)$/, STRENGTH.nothing],
  [/\|\|| or /, STRENGTH.part],
  [/!=| is not |^(typeof|isinstance)\b| instanceof |\.is_(ok|some|err)\(|^!.*\.is_?[eE]mpty\(/, STRENGTH.presence],
  [/==| is |equals?\(|\.Is\(|\.is_?none\(/i, STRENGTH.exact],
  [/ [<>]=? |(?<!not) in |(contains|includes|(starts|ends)_?with|HasPrefix|HasSuffix)\(/i, STRENGTH.part],
];
const WILDCARD = /^(expect\.any|(mock\.)?ANY$)/;
/** A length says less than the thing that has it. */
const LENGTH = /\.(length|size|(len|size|length)\(\))$|^len\(/;
const LITERAL = /^(-?[\d.]+|true|false|null|nil|None|True|False|'.*'|t)$/;
const STRING = /"(\\.|[^"\\])*"|'(\\.|[^'\\\n])*'|`[^`]*`/;
const TOKEN = new RegExp(`${STRING.source}|[^]`, 'g');
const COMPARISON = /[=!]==?| [<>]=? | (is not|is|in|or|and|instanceof) |&&|\|\|/g;

export function claimsOf(version: Version): Claim[] {
  const { lines, syntax, test, file } = version;
  const sources = assertionsOf(version).map(({ line, column, rows }) => {
    // A Go test fails by hand, under a condition that says what must not be.
    const byHand = /^t\.(Error|Fatal|Fail)/.test(lines[line - 1]?.slice(column) ?? '');
    const at = [line, line - 1].find((each) => byHand && /\bif .*\{/.test(syntax.tests.code[each - 1] ?? ''));
    if (at) return { line: at, source: `if ${negate(/\bif (?:.*; )?(.*?) \{/.exec(lines[at - 1] ?? '')?.[1] ?? '')}` };
    return {
      line,
      source: lines
        .slice(line - 1, line - 1 + rows.length)
        .join('\n')
        .slice(column),
    };
  });
  const attributes = file.path.endsWith('.rs') ? lines.slice(Math.max(0, test.line - 3), test.line - 1) : [];
  for (const [i, text] of attributes.entries()) {
    const [, expected] = /^\s*#\[should_panic(.*)\]/.exec(text) ?? [];
    if (expected !== undefined) sources.push({ line: test.line - attributes.length + i, source: `panics${expected}` });
  }
  return sources.map(({ line, source }) => ({ line, ...readClaim(withoutComments(source, file.path)) }));
}

/** A comment between the brackets is no part of an operand. */
function withoutComments(source: string, path: string): string {
  const comment = /\.(py|rb)$/.test(path) ? /#.*/ : /(?<!\\)\/\/.*|\/\*[^]*?\*\//;
  return source.replace(new RegExp(`(${STRING.source})|${comment.source}`, 'g'), '$1');
}

function negate(condition: string): string {
  const opposites: Record<string, string> = { '==': '!=', '!=': '==', '||': '&&', '&&': '||' };
  return condition.replace(/[=!]=|\|\||&&/g, (operator) => opposites[operator] ?? '').replace(/^!/, '');
}

function readClaim(source: string): Omit<Claim, 'line'> {
  const keyword = /^(assert|if) /.exec(source)?.[1];
  const call = keyword ? `${keyword}(${source.slice(keyword.length + 1).replace(/;?\s*$/, '')})` : source;
  const outline = outlineOf(call);
  const statement = outline.slice(0, /[;}:]|\/\/| as |$/.exec(outline)?.index);
  const matcher = statement.replace(/[^\w.]/g, '');
  const args = [...statement.matchAll(/\( *\)/g)].flatMap(({ 0: { length }, index }) =>
    split(call.slice(index + 1, index + length - 1), /,/g),
  );
  const given = args.filter((arg) => arg !== 't');
  const isCondition = CONDITION.test(matcher) || (given[1] === 'true' && matcher === 'expect.toBe');
  const operands = (isCondition ? split(given[0] ?? '', COMPARISON) : given).map(tight);
  const strength = isCondition ? conditionStrength(given[0] ?? '', matcher) : matcherStrength(matcher, operands);
  const isOfLength = (strength ?? 0) > STRENGTH.presence && operands.some((operand) => LENGTH.test(operand));
  return {
    text: tight(call.slice(0, statement.length)),
    matcher,
    operands,
    strength: strength && strength - Number(isOfLength),
  };
}

function conditionStrength(condition: string, matcher: string): number | null {
  const outline = outlineOf(condition);
  const known = CONDITIONS.find(([pattern]) => pattern.test(outline));
  if (known) return known[1];
  return matcher === 'expect.toBe' ? STRENGTH.exact : /^(not |!)/.test(outline) ? null : STRENGTH.presence;
}

function matcherStrength(matcher: string, operands: readonly string[]): number | null {
  // The compiler checks these, and their types stand where a matcher's name would.
  if (matcher.startsWith('expectTypeOf')) return null;
  if (ERROR.test(matcher) && !/not/i.test(matcher)) return errorStrength(matcher, operands);
  const strength = MATCHERS.find(([pattern]) => pattern.test(matcher))?.[1] ?? null;
  if (strength !== STRENGTH.exact) return strength;
  if (operands.length === 2 && operands[0] === operands[1] && isLiteral(operands[0] ?? '')) return STRENGTH.nothing;
  if (operands.some((each) => WILDCARD.test(each))) return STRENGTH.presence;
  return operands.some((each) => /^expect\.\w+(Containing|Matching)/.test(each)) ? STRENGTH.part : strength;
}

/** One step up for the error's class, and one for its message. The code to run says nothing of either. */
function errorStrength(matcher: string, operands: readonly string[]): number {
  if (/^(assert|require)\.Errorf?$/.test(matcher)) return STRENGTH.presence;
  if (/^(assert|require)\.(Equal)?Error/.test(matcher)) return STRENGTH.exact;
  const details = /(raises|assertThrows)$/i.test(matcher)
    ? operands.filter((each, i) => i === 0 || each.startsWith('match='))
    : operands.slice(/^(expect|assert\.(throws|rejects)|assertThat)/.test(matcher) ? 1 : 0);
  return Math.min(STRENGTH.exact, STRENGTH.presence + details.filter((each) => !ANY_ERROR.test(each)).length);
}

export function isLiteral(operand: string): boolean {
  return LITERAL.test(operand);
}

/** The same text, with spaces for strings and for all that is inside brackets. */
function outlineOf(code: string): string {
  let depth = 0;
  return code.replace(TOKEN, (token) => {
    if (')]}'.includes(token)) depth--;
    const shown = depth <= 0 && token.length === 1 ? token : ' '.repeat(token.length);
    if ('([{'.includes(token)) depth++;
    return shown;
  });
}

function split(code: string, separator: RegExp): string[] {
  const parts = [];
  let start = 0;
  for (const { 0: found, index } of outlineOf(code).matchAll(separator)) {
    parts.push(code.slice(start, index));
    start = index + found.length;
  }
  return [...parts, code.slice(start)].map((part) => part.trim()).filter((part) => part !== '');
}

function tight(code: string): string {
  return code
    .replace(/\s/g, '')
    .replaceAll('"', "'")
    .replace(/,(?=[)\]}])/g, '');
}

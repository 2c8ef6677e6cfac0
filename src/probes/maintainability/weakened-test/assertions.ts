import type { Version } from './pair-tests.js';

const ASSERTION = new RegExp(
  [
    // assert x, assert.equal(), assert_eq!(), self.assertEqual(), ASSERT_EQ(), expect(), supertest's .expect()
    // Strings are blanked, so `assert 'a' == b` has `==` next.
    /\b\w*(assert|Assert|ASSERT)(?!ions\(|ionError)\w*(?=\s*[.(!<]|\s+(==|[^\s=,:)]))/,
    /\b(expect|EXPECT_)(?!ed|\.(any|assertions|hasAssertions|\w+(Containing|Matching)))\w*(?=[(<]|\s*\.\w+\()/,
    // Go's helpers fail a test by the same name as `t` does.
    /\b(?!log\.)\w+\.Fatalf?\(/,
    /\.should\b|\bshould[.(]|\brequire\.(?!resolve|cache|main)\w+\(|\b(raises|RaisesGroup|warns(?!\(None)|deprecated_call|fail|verify)\(/,
    /\bt\.(Error|Fatal|Fail|(not|strict|deep)[A-Z]|(ok|not|is|true|false|truthy|falsy|equals?|same|match|has|type|error|ifError|throws|rejects|resolves|doesNot|snapshot|regex|like|pass)(?![a-z]))\w*\(/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);
const CHECKING_NAME =
  /^_*(check|verify|validate|ensure|must|compare|confirm|test|run_?test|wait_?(for|until)|until|find(All)?By|get(All)?By)|(Test|_test|Check|_check)s?$/i;
/** Ways to fail that are not assertions, and checks that the compiler makes. */
const MAY_FAIL =
  /\b(throw|raise|panic|unreachable|unwrap(_err)?|reject|satisfies)\b|[)\w]\?[;.)\s]|\bt\.plan\(|\bexpect\.|[(,]\s*[tT](\(\))?\s*[,)]|::<|\b(let|const|var) _?\w*: |\bvar _ [^\s=]/;
const SUPPORT_MODULE = /helper|util|support|common|shared|harness|fixture|conftest|test/i;

const LONGEST_ASSERTION = 30;

export interface Assertion {
  line: number;
  /** Where on that line it starts, from 0. */
  column: number;
  /** Its lines as written, each without white space. */
  rows: string[];
  text: string;
}

export function assertionsOf({ test, lines, file, syntax }: Version): Assertion[] {
  const { line: first = 0, code = '' } = test.body ?? {};
  // In Rust, `.expect("why")` unwraps.
  const text = file.path.endsWith('.rs') ? code.replaceAll('.expect(', '.unwrap(') : code;
  const blanked = text.split('\n');
  const indent = Math.max(0, syntax.tests.code[first - 1]?.lastIndexOf(code.split('\n', 1)[0] ?? '') ?? 0);
  let [row, end] = [-1, 0];
  return [...text.matchAll(ASSERTION)].map(({ index }) => {
    while (end <= index) end += (blanked[++row]?.length ?? 0) + 1;
    const line = first + row;
    const rows = lines
      .slice(line - 1, line - 1 + statementLength(blanked.slice(row, row + LONGEST_ASSERTION)))
      .map(squeeze);
    const column = index - (end - (blanked[row]?.length ?? 0) - 1) + (row === 0 ? indent : 0);
    return { line, column, rows, text: rows.join('') };
  });
}

/** In lines: until its brackets close and its chain of calls ends. */
function statementLength(rows: readonly string[]): number {
  let depth = 0;
  const last = rows.findIndex((row, i) => {
    depth += row.split('(').length - row.split(')').length;
    return depth <= 0 && !/^\s*\.(?!expect\b)/.test(rows[i + 1] ?? '');
  });
  return last < 0 ? rows.length : last + 1;
}

export function squeeze(line: string): string {
  return line.replace(/[\s;,]/g, '').replaceAll('"', "'");
}

export function canFail(code: string): boolean {
  return code.search(ASSERTION) >= 0 || MAY_FAIL.test(code);
}

/** Each call, of the test, to something that asserts or may do so out of sight. */
export function helperCalls(version: Version): string[] {
  const { test, file } = version;
  return callsIn(test.body?.code ?? '')
    .filter(({ receiver, name, isGivenTest }) => {
      if (isGivenTest || CHECKING_NAME.test(name)) return true;
      const isOwn = ['', 'self', 'this'].includes(receiver);
      const asserts = localAsserts(version, name, new Set([test.name]));
      // One that is not in the file is inherited.
      return (
        asserts ??
        ((isOwn && (receiver !== '' || file.path.endsWith('.java'))) || isSupport(version, isOwn ? name : receiver))
      );
    })
    .map(({ name }) => name);
}

function callsIn(code: string): { receiver: string; name: string; isGivenTest: boolean }[] {
  const calls = code.matchAll(/(?<!\w|new )(?:(\w*)(\.|::))?(\w+)!?\((\s*t\s*[,)])?/g);
  return [...calls].map(([, receiver, dot, name = '', test]) => ({
    receiver: dot ? receiver || '.' : '',
    name,
    isGivenTest: test !== undefined,
  }));
}

/** Undefined if the file has no function of that name. */
function localAsserts(version: Version, name: string, seen: Set<string>): boolean | undefined {
  const { functions, tests } = version.syntax;
  const spans = functions.filter((span) => span.name === name);
  if (spans.length === 0) return undefined;
  if (seen.has(name)) return false;
  seen.add(name);
  const code = spans.flatMap(({ line, endLine }) => tests.code.slice(line - 1, endLine)).join('\n');
  return (
    canFail(code) ||
    callsIn(code).some((call) => CHECKING_NAME.test(call.name) || localAsserts(version, call.name, seen))
  );
}

const supportNames = new WeakMap<readonly string[], Set<string>>();

/** Whether the name is imported from a module that serves the tests. */
function isSupport({ lines }: Version, name: string): boolean {
  const imports =
    /^(?:import|const|let|var) ([\w\s{},*:]{1,2000}?)(?: from |= require\()(.*)|^from (\S+) import (\([^)]*|.*)|^use (.*)/gm;
  const names =
    supportNames.get(lines) ??
    new Set(
      [...lines.slice(0, 200).join('\n').matchAll(imports)]
        .filter(([, , js, python, , rust]) => SUPPORT_MODULE.test(js ?? python ?? rust ?? ''))
        .flatMap(([statement]) => statement.match(/\w+/g) ?? []),
    );
  supportNames.set(lines, names);
  return names.has(name) && !/^(it|test|describe|vi|jest|mock|render|request|pytest)$/.test(name);
}

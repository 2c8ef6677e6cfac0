import type { Node } from 'web-tree-sitter';
import type { Language } from './language.js';
import { COMMENTS, endLineOf, lineOf, readNodes } from './nodes.js';

/** A test, or a group of tests. */
export interface TestCase {
  name: string;
  /** The names of the groups around it, and its own. */
  fullName: string;
  line: number;
  endLine: number;
  /** Its code without comments and strings, from `line` on. Null for a group, and for a test that is only announced. */
  body: { line: number; code: string } | null;
  /** The line that focuses it. */
  only: number | null;
  /** The line that skips it whatever the circumstances. */
  skip: number | null;
  /** Whether it, or a group around it, is skipped. */
  isOff: boolean;
  declaresOutcome: boolean;
}

export interface Tests {
  cases: TestCase[];
  /** The file's lines with comments and strings blanked. Empty if there are no tests. */
  code: string[];
}

const PROSE = [
  ...COMMENTS,
  'string',
  'template_string',
  'string_literal',
  'raw_string_literal',
  'interpreted_string_literal',
];

export function findTests(root: Node, { tests }: Language, lines: readonly string[]): Tests {
  const found = tests && lines.some((line) => tests.declaration.test(line)) ? readNodes(root, tests.readers) : [];
  if (found.length === 0) return { cases: [], code: [] };
  const code = withoutProse(root, lines.join('\n'));
  const open: { end: number; test: TestCase }[] = [];
  const cases = found.map(([node, { name, body, only, skip, declaresOutcome = false }]) => {
    while ((open.at(-1)?.end ?? Infinity) <= node.startIndex) open.pop();
    const group = open.at(-1)?.test;
    // A test that holds tests is a group.
    if (group && body) group.body = null;
    const test: TestCase = {
      name,
      fullName: group ? `${group.fullName} > ${name}` : name,
      line: lineOf(node),
      endLine: endLineOf(node),
      body: body && { line: lineOf(body), code: code.slice(body.startIndex, body.endIndex) },
      only: only ? lineOf(only) : null,
      skip: skip ? lineOf(skip) : null,
      isOff: skip !== undefined || group?.isOff === true,
      declaresOutcome,
    };
    open.push({ end: node.endIndex, test });
    return test;
  });
  return { cases, code: code.split('\n') };
}

function withoutProse(root: Node, text: string): string {
  let code = '';
  for (const node of root.descendantsOfType(PROSE)) {
    if (!node.isNamed || node.startIndex < code.length) continue;
    const { startIndex, endIndex } = node;
    code += text.slice(code.length, startIndex) + text.slice(startIndex, endIndex).replace(/[^\n]/g, ' ');
  }
  return code + text.slice(code.length);
}

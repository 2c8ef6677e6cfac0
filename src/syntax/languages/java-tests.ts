import type { Node } from 'web-tree-sitter';
import type { TestNodes, TestSyntax } from '../language.js';
import { ownName, partsOf } from '../nodes.js';

const TEST = /@([a-z.]+\.)?(Parameterized|Repeated)?Test\b/;
const SKIP = /^@([a-z.]+\.)?(Disabled\b|Ignore\b|Test\b.*\benabled\s*=\s*false)/s;

export const javaTests: TestSyntax = {
  declaration: TEST,
  readers: {
    method_declaration: readMethod,
    class_declaration: (node) => ({ name: ownName(node) ?? '', body: null, skip: annotation(node, SKIP) }),
  },
};

function readMethod(node: Node): TestNodes | null {
  const test = annotation(node, TEST);
  if (!test) return null;
  return {
    name: ownName(node) ?? '',
    body: node.childForFieldName('body'),
    skip: annotation(node, SKIP),
    declaresOutcome: /\bexpected\w*\s*=/.test(test.text),
  };
}

function annotation(node: Node, pattern: RegExp): Node | undefined {
  return partsOf(partsOf(node).find(({ type }) => type === 'modifiers')).find(({ text }) => pattern.test(text));
}

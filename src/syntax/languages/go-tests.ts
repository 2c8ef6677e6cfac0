import type { Node } from 'web-tree-sitter';
import type { TestNodes, TestSyntax } from '../language.js';
import { callbackName, fieldText, ownName, unconditional } from '../nodes.js';

const SKIP_CALL = /^\w+(\.T\(\))?\.Skip(f|Now)?\(/;

export const goTests: TestSyntax = {
  declaration: /^func (\(.*\) )?Test/,
  readers: { function_declaration: readTest, method_declaration: readTest, func_literal: readSubtest },
};

function readTest(node: Node): TestNodes | null {
  const name = ownName(node) ?? '';
  const parameters = node.type === 'method_declaration' ? /^\(\)$/ : /^\(\w+ \*testing\.T\)$/;
  if (!/^Test(?![a-z])/.test(name) || !parameters.test(fieldText(node, 'parameters') ?? '')) return null;
  const body = node.childForFieldName('body');
  return { name, body, skip: unconditional(body, SKIP_CALL) };
}

/** Its assertions count as those of the test around it. */
function readSubtest(literal: Node): TestNodes | null {
  const name = callbackName(literal);
  if (!name?.includes('.Run(')) return null;
  return { name, body: null, skip: unconditional(literal.childForFieldName('body'), SKIP_CALL) };
}

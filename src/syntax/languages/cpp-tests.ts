import type { Node } from 'web-tree-sitter';
import type { TestNodes, TestSyntax } from '../language.js';
import { fieldText, unconditional } from '../nodes.js';

const GOOGLE_TEST = /^\s*(TYPED_)?TEST(_[FP])?\(/;

export const cppTests: TestSyntax = { declaration: GOOGLE_TEST, readers: { function_definition: readTest } };

function readTest(node: Node): TestNodes | null {
  const signature = fieldText(node, 'declarator') ?? '';
  if (!GOOGLE_TEST.test(signature)) return null;
  const body = node.childForFieldName('body');
  return {
    name: signature.replace(/DISABLED_|\s/g, ''),
    body,
    skip: signature.includes('DISABLED_') ? node : unconditional(body, /^GTEST_SKIP\(/),
  };
}

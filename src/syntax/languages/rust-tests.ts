import type { Node } from 'web-tree-sitter';
import type { TestNodes, TestSyntax } from '../language.js';
import { COMMENTS, ownName } from '../nodes.js';

const TEST = /^\s*#\[(\w+::)*(rs)?test(_case)?\b/;

export const rustTests: TestSyntax = { declaration: TEST, readers: { function_item: readTest } };

function readTest(node: Node): TestNodes | null {
  const attributes: Node[] = [];
  for (let at = node.previousNamedSibling; at; at = at.previousNamedSibling) {
    if (at.type === 'attribute_item') attributes.push(at);
    else if (!COMMENTS.includes(at.type)) break;
  }
  if (!attributes.some(({ text }) => TEST.test(text))) return null;
  return {
    name: ownName(node) ?? '',
    body: node.childForFieldName('body'),
    skip: attributes.find(({ text }) => /^#\[ignore\b/.test(text)),
    declaresOutcome: attributes.some(({ text }) => /\bshould_panic\b|^#\[test_case\b.*=>/s.test(text)),
  };
}

import type { Node } from 'web-tree-sitter';
import type { Language, TestNodes, TestSyntax } from '../language.js';
import { all, ifOrElseIf, logicalRun, plainElse } from '../syntax/branch-readers.js';
import { COMMENTS, callbackName, fieldText, ownName, tableWithout } from '../syntax/nodes.js';
import { rustBehaviour } from './behaviour.js';
import { rustExports } from './exports.js';
import { rustImports } from './imports.js';

const TEST = /^\s*#\[(\w+::)*(rs)?test(_case)?\b/;

const rustTests: TestSyntax = { declaration: TEST, readers: { function_item: readTest } };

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

export const rust: Language = {
  name: 'Rust',
  grammar: 'tree-sitter-rust.wasm',
  extensions: /\.rs$/i,
  functions: {
    function_item: ownName,
    closure_expression: (node) =>
      node.parent?.type === 'let_declaration' ? fieldText(node.parent, 'pattern') : callbackName(node),
  },
  // `Err(_) => {}` is how the compiler makes an author say that an error does not matter.
  emptyHandlers: {},
  nonCodeLines: {
    array_expression: tableWithout('closure_expression'),
    mod_item: (node) => (/^tests?$/.test(ownName(node) ?? '') ? 'tests' : null),
  },
  branches: {
    ...all('nests', 'for_expression while_expression loop_expression match_expression'),
    ...all('case', 'match_arm'),
    if_expression: ifOrElseIf,
    else_clause: plainElse,
    binary_expression: logicalRun,
  },
  tests: rustTests,
  imports: rustImports,
  exports: rustExports,
  behaviour: rustBehaviour,
};

import type { Node } from 'web-tree-sitter';
import { all, bareElse, ifOrElseIf, logicalRun } from '../branch-readers.js';
import { javaImports } from '../imports/java.js';
import type { Language } from '../language.js';
import { callbackName, emptyCatch, fieldText, ownName, partsOf, tableWithout } from '../nodes.js';
import { javaTests } from './java-tests.js';

export const java: Language = {
  name: 'Java',
  grammar: 'tree-sitter-java.wasm',
  extensions: /\.java$/i,
  functions: {
    method_declaration: ownName,
    constructor_declaration: ownName,
    compact_constructor_declaration: ownName,
    lambda_expression: (node) =>
      node.parent?.type === 'variable_declarator' ? ownName(node.parent) : callbackName(node),
  },
  emptyHandlers: { catch_clause: (clause) => (isNamedAsIgnored(clause) ? null : emptyCatch(clause)) },
  nonCodeLines: { array_initializer: tableWithout('block'), enum_body: tableWithout('block') },
  branches: {
    ...all('nests', 'for_statement enhanced_for_statement while_statement do_statement switch_expression'),
    ...all('nests', 'catch_clause ternary_expression'),
    ...all('case', 'switch_block_statement_group switch_rule'),
    if_statement: ifOrElseIf,
    block: bareElse,
    binary_expression: logicalRun,
  },
  tests: javaTests,
  imports: javaImports,
};

/** By convention, the variable's name says that the exception is dropped on purpose. */
function isNamedAsIgnored(clause: Node): boolean {
  return /^(ignore|expected|unused|tolerated|_$)/i.test(fieldText(partsOf(clause)[0], 'name') ?? '');
}

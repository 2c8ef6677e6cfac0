import type { Node } from 'web-tree-sitter';
import type { Language } from '../language.js';
import { callbackName, emptyCatch, fieldText, tableWithout } from '../nodes.js';

export const cpp: Language = {
  name: 'C/C++',
  grammar: 'tree-sitter-cpp.wasm',
  extensions: /\.(c|h|cc|cpp|cxx|hh|hpp|hxx|cuh?)$/i,
  functions: {
    function_definition: definitionName,
    lambda_expression: (node) =>
      node.parent?.type === 'init_declarator' ? fieldText(node.parent, 'declarator') : callbackName(node),
  },
  emptyHandlers: { catch_clause: emptyCatch },
  ballast: { initializer_list: tableWithout('lambda_expression'), enumerator_list: tableWithout('lambda_expression') },
};

/** Where `#if` splits a statement, the grammar takes `else if (x) {` for a function that returns an `else`. */
const KEYWORD = /^(if|for|while|switch)$/;

function definitionName(definition: Node): string | undefined {
  const declarator = definition.childForFieldName('declarator');
  if (declarator?.type === 'operator_cast') return declarator.text.split('(')[0];
  // The name is in the innermost one: `void (*handler(int id))(int)`.
  let signature = declarator?.descendantsOfType('function_declarator')[0];
  signature = signature?.childForFieldName('declarator')?.descendantsOfType('function_declarator')[0] ?? signature;
  // A calling convention's macro comes out as part of the name.
  const name = fieldText(signature, 'declarator')?.replace(/^[A-Z_]+\s+(?=\w)/, '');
  if (name === undefined || KEYWORD.test(name)) return undefined;
  // A macro such as `TEST(Cart, Adds)` is told from the next by its arguments.
  return !definition.childForFieldName('type') && /^[A-Z_]+$/.test(name) ? signature?.text : name;
}

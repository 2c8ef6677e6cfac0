import type { Node } from 'web-tree-sitter';
import { all, ifOrElseIf, logicalRun, plainElse } from '../branch-readers.js';
import { cppImports } from '../imports/cpp.js';
import { C_TEST_GUARD } from '../inline-test-lines.js';
import type { Language } from '../language.js';
import { callbackName, emptyCatch, fieldText, tableWithout } from '../nodes.js';
import { cppTests } from './cpp-tests.js';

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
  nonCodeLines: {
    preproc_ifdef: (node) =>
      C_TEST_GUARD.test(`#ifdef ${fieldText(node, 'name')}`) && node.firstChild?.type === '#ifdef' ? 'tests' : null,
    initializer_list: tableWithout('lambda_expression'),
    enumerator_list: tableWithout('lambda_expression'),
  },
  branches: {
    ...all('nests', 'for_statement for_range_loop while_statement do_statement switch_statement'),
    ...all('nests', 'catch_clause conditional_expression'),
    ...all('case', 'case_statement'),
    if_statement: (node) => (passesOnFailure(node) ? null : ifOrElseIf(node)),
    else_clause: plainElse,
    binary_expression: logicalRun,
  },
  tests: cppTests,
  imports: cppImports,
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
  const name = fieldText(signature, 'declarator')?.replace(/^[A-Z_][A-Z_\d]*\s+(?=\w)/, '');
  if (name === undefined || KEYWORD.test(name)) return undefined;
  // A macro such as `TEST(Cart, Adds)` is told from the next by its arguments.
  return !definition.childForFieldName('type') && /^[A-Z_]+$/.test(name) ? signature?.text : name;
}

/** `if (rc) goto out;` stands where another language would let an exception through. */
function passesOnFailure(check: Node): boolean {
  if (check.childForFieldName('alternative')) return false;
  if (!/^\(\s*!?[\w.>-]+(\s*(< 0|[!=]= \w*(OK|NULL|nullptr)))?\s*\)$/.test(fieldText(check, 'condition') ?? ''))
    return false;
  return /\b(goto \w+|return \(?(res|result|ret|rc|rv|err|error|status|NULL|-1|[A-Z]\w*_[A-Z_]+)\)?);\s*\}?$/.test(
    fieldText(check, 'consequence')?.slice(-100) ?? '',
  );
}

import type { Node } from 'web-tree-sitter';
import { all, bareElse, ifOrElseIf, logicalRun } from '../branch-readers.js';
import { goImports } from '../imports/go.js';
import type { HandlerNodes, Language } from '../language.js';
import { callbackName, fieldText, isEmptyBlock, ownName, partsOf, tableWithout } from '../nodes.js';
import { goTests } from './go-tests.js';

export const go: Language = {
  name: 'Go',
  grammar: 'tree-sitter-go.wasm',
  extensions: /\.go$/i,
  functions: { function_declaration: ownName, method_declaration: ownName, func_literal: literalName },
  emptyHandlers: { if_statement: emptyErrorCheck },
  nonCodeLines: { composite_literal: tableWithout('func_literal'), const_declaration: tableWithout('func_literal') },
  branches: {
    ...all('nests', 'for_statement expression_switch_statement type_switch_statement select_statement'),
    ...all('case', 'expression_case type_case communication_case default_case'),
    // Checking an error stands where another language would let an exception through.
    if_statement: (node) => (isErrorCheck(node) ? null : ifOrElseIf(node)),
    block: bareElse,
    binary_expression: logicalRun,
  },
  tests: goTests,
  imports: goImports,
};

function literalName(literal: Node): string | undefined {
  const list = literal.parent;
  if (list?.type !== 'expression_list') return callbackName(literal);
  const binding = list.parent;
  const names =
    binding?.type === 'var_spec' ? binding.childrenForFieldName('name') : partsOf(binding?.childForFieldName('left'));
  return names[partsOf(list).findIndex((value) => value.equals(literal))]?.text;
}

function isErrorCheck(check: Node): boolean {
  return /^(\w*Err|err\w*)\s*!=\s*nil$/.test(fieldText(check, 'condition') ?? '');
}

function emptyErrorCheck(check: Node): HandlerNodes | null {
  if (!isErrorCheck(check)) return null;
  const handler = check.childForFieldName('consequence');
  if (!handler || !isEmptyBlock(handler)) return null;
  const guarded = check.childForFieldName('initializer') ?? check.previousNamedSibling ?? check;
  return { kind: 'error-check', handler, guarded };
}

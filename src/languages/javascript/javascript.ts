import type { Node } from 'web-tree-sitter';
import type { HandlerNodes, Language } from '../language.js';
import { all, ifOrElseIf, logicalRun, plainElse } from '../syntax/branch-readers.js';
import { callbackName, emptyCatch, fieldText, isEmptyBlock, ownName, partsOf, tableWithout } from '../syntax/nodes.js';
import { checkTime } from '../syntax/parse.js';
import { javascriptBehaviour } from './behaviour.js';
import { javascriptExports } from './exports.js';
import { javascriptImports } from './imports.js';
import { javascriptTests } from './tests.js';

/** For each node that binds a value, the field that holds the name. */
const BINDINGS: Record<string, string> = {
  variable_declarator: 'name',
  assignment_expression: 'left',
  augmented_assignment_expression: 'left',
  pair: 'key',
  field_definition: 'property',
  public_field_definition: 'name',
};
const WRAPPERS = ['parenthesized_expression', 'as_expression', 'satisfies_expression'];
const table = tableWithout('statement_block', 'arrow_function');

export const javascript: Language = {
  name: 'JavaScript',
  grammar: 'tree-sitter-javascript.wasm',
  extensions: /\.([cm]?js|jsx)$/i,
  shebang: /\bnode\b/,
  functions: {
    function_declaration: ownName,
    generator_function_declaration: ownName,
    method_definition: ownName,
    function_expression: valueName,
    generator_function: valueName,
    arrow_function: valueName,
  },
  emptyHandlers: { catch_clause: emptyCatch, call_expression: emptyPromiseCatch },
  nonCodeLines: { array: table, object: table },
  branches: {
    ...all('nests', 'for_statement for_in_statement while_statement do_statement switch_statement catch_clause'),
    ...all('case', 'switch_case switch_default'),
    if_statement: ifOrElseIf,
    ternary_expression: (node) => (isOptionalMarkup(node) ? null : ifOrElseIf(node)),
    else_clause: plainElse,
    binary_expression: (node) => (logicalRun(node) && !isInMarkup(node) ? 'flat' : null),
  },
  tests: javascriptTests,
  imports: javascriptImports,
  exports: javascriptExports,
  behaviour: javascriptBehaviour,
};

/** `{isOpen && <Menu />}` and `{name || 'Guest'}` are read as part of the markup, one at a time. */
function isInMarkup(node: Node): boolean {
  let holder = node.parent;
  while (holder && /^(binary|parenthesized|unary)_expression$/.test(holder.type)) {
    checkTime(holder);
    holder = holder.parent;
  }
  return holder?.type === 'jsx_expression' || isMarkup(node.childForFieldName('right'));
}

/** `isOpen ? <Menu /> : null` is another way to write `isOpen && <Menu />`. */
function isOptionalMarkup(ternary: Node): boolean {
  const arms = [ternary.childForFieldName('consequence'), ternary.childForFieldName('alternative')];
  return arms.some(isMarkup) && arms.some((arm) => /^(null|undefined|false)$/.test(arm?.type ?? ''));
}

function isMarkup(node: Node | null | undefined): boolean {
  return node?.type === 'parenthesized_expression' ? isMarkup(partsOf(node)[0]) : !!node?.type.startsWith('jsx_');
}

function valueName(node: Node): string | undefined {
  return ownName(node) ?? boundName(node);
}

function boundName(node: Node): string | undefined {
  const { parent } = node;
  if (!parent) return undefined;
  if (WRAPPERS.includes(parent.type)) return boundName(parent);
  if (parent.type === 'export_statement') return 'default';
  const field = BINDINGS[parent.type];
  return field ? fieldText(parent, field) : callbackName(node);
}

function emptyPromiseCatch(call: Node): HandlerNodes | null {
  const callee = call.childForFieldName('function');
  if (fieldText(callee, 'property') !== 'catch') return null;
  const [handler] = partsOf(call.childForFieldName('arguments'));
  const guarded = callee?.childForFieldName('object');
  if (!handler || !guarded) return null;
  return isEmptyBlock(handler.childForFieldName('body')) ? { kind: 'promise', handler, guarded } : null;
}

export const typescript: Language = {
  ...javascript,
  name: 'TypeScript',
  grammar: 'tree-sitter-typescript.wasm',
  extensions: /\.[cm]?ts$/i,
  shebang: /\b(tsx|ts-node|deno|bun)\b/,
};

export const tsx: Language = {
  ...typescript,
  name: 'TSX',
  grammar: 'tree-sitter-tsx.wasm',
  extensions: /\.tsx$/i,
  shebang: undefined,
};

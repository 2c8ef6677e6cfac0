import type { Node } from 'web-tree-sitter';
import { all, ifOrElseIf, logicalRun } from '../branch-readers.js';
import { pythonImports } from '../imports/python.js';
import type { HandlerNodes, Language } from '../language.js';
import { fieldText, ownName, partsOf, tableWithout } from '../nodes.js';
import { pythonTests } from './python-tests.js';

const table = tableWithout('lambda');

export const python: Language = {
  name: 'Python',
  grammar: 'tree-sitter-python.wasm',
  extensions: /\.py[iw]?$/i,
  shebang: /\bpython[\d.]*\b/,
  functions: {
    function_definition: ownName,
    lambda: ({ parent }) => (parent?.type === 'assignment' ? fieldText(parent, 'left') : null),
  },
  emptyHandlers: { except_clause: emptyExcept },
  nonCodeLines: {
    list: table,
    tuple: table,
    set: table,
    dictionary: table,
    expression_statement: (node) => (node.firstChild?.type === 'string' ? 'comments' : null),
  },
  branches: {
    ...all('nests', 'for_statement while_statement match_statement except_clause conditional_expression'),
    ...all('flat', 'elif_clause else_clause'),
    ...all('case', 'case_clause'),
    if_statement: ifOrElseIf,
    boolean_operator: logicalRun,
  },
  tests: pythonTests,
  imports: pythonImports,
};

/** Passing over one named kind of exception is an idiom, and the name is its reason. */
function emptyExcept(clause: Node): HandlerNodes | null {
  const parts = partsOf(clause);
  const body = parts.pop();
  const isBroad = parts.length === 0 || parts.some(({ text }) => /(?<![\w.])(Base)?Exception\b/.test(text));
  const isEmpty = partsOf(body).every(({ text }) => text === 'pass' || text === '...');
  // An `else` acts on whether there was an exception.
  const isActedOn = partsOf(clause.parent).some(({ type }) => type === 'else_clause');
  const guarded = clause.parent?.childForFieldName('body');
  return isBroad && isEmpty && !isActedOn && guarded ? { kind: 'except', handler: clause, guarded } : null;
}

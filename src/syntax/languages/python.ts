import type { Node } from 'web-tree-sitter';
import type { HandlerNodes, Language } from '../language.js';
import { fieldText, ownName, partsOf } from '../nodes.js';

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
};

/** Passing over one named kind of exception is an idiom, and the name is its reason. */
function emptyExcept(clause: Node): HandlerNodes | null {
  const parts = partsOf(clause);
  const body = parts.pop();
  const isBroad = parts.length === 0 || parts.some(({ text }) => /(?<![\w.])(Base)?Exception\b/.test(text));
  const isEmpty = partsOf(body).every(({ text }) => text === 'pass' || text === '...');
  const guarded = clause.parent?.childForFieldName('body');
  return isBroad && isEmpty && guarded ? { kind: 'except', handler: clause, guarded } : null;
}

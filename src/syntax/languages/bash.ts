import type { Node } from 'web-tree-sitter';
import { all } from '../branch-readers.js';
import { bashImports } from '../imports/bash.js';
import type { HandlerNodes, Language } from '../language.js';
import { ownName, partsOf, tableWithout } from '../nodes.js';

export const bash: Language = {
  name: 'Bash',
  grammar: 'tree-sitter-bash.wasm',
  extensions: /\.(ba|k|z)?sh$/i,
  shebang: /\b(ba|da|k|z)?sh\b/,
  functions: { function_definition: ownName },
  emptyHandlers: { list: orTrue },
  nonCodeLines: { array: tableWithout('command') },
  branches: {
    ...all('nests', 'if_statement for_statement c_style_for_statement while_statement case_statement'),
    ...all('flat', 'elif_clause else_clause'),
    ...all('case', 'case_item'),
  },
  imports: bashImports,
};

function orTrue(list: Node): HandlerNodes | null {
  const [guarded, handler] = partsOf(list);
  if (!guarded || !handler || !list.children.some(({ type }) => type === '||')) return null;
  return /^((\/usr)?(\/bin\/)?true|:|exit 0)$/.test(handler.text) ? { kind: 'or-true', handler, guarded } : null;
}

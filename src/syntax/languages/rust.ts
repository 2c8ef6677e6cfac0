import { all, ifOrElseIf, logicalRun, plainElse } from '../branch-readers.js';
import { rustImports } from '../imports/rust.js';
import type { Language } from '../language.js';
import { callbackName, fieldText, ownName, tableWithout } from '../nodes.js';
import { rustTests } from './rust-tests.js';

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
};

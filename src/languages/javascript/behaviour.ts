import type { Node } from 'web-tree-sitter';
import { type BehaviourRules, type Binding, C_SPELLING, always } from '../behaviour/behaviour-rules.js';
import { endLineOf, fieldText, lineOf, partsOf } from '../syntax/nodes.js';

const TYPES =
  'type_annotation type_arguments type_parameters type_alias_declaration interface_declaration ambient_declaration ' +
  'function_signature method_signature abstract_method_signature index_signature type_predicate_annotation ' +
  'asserts_annotation implements_clause accessibility_modifier override_modifier';

const first = (node: Node): Node | undefined => partsOf(node)[0];

export const javascriptBehaviour: BehaviourRules = {
  inert: {
    ...always(`${TYPES} jsx_text hash_bang_line`),
    export_statement: (node) => !node.childForFieldName('declaration') && !node.childForFieldName('value'),
    variable_declarator: (node) => fieldText(node, 'value')?.startsWith('require(') ?? true,
    public_field_definition: (node) => !node.childForFieldName('value'),
    expression_statement: ({ text }) =>
      /^(['"]use \w+|(module\.)?exports[\w.]* = [\w\s{},.]+;?$|Error\.captureStackTrace)/.test(text),
  },
  unwrap: {
    as_expression: first,
    satisfies_expression: first,
    non_null_expression: first,
    optional_parameter: (node) => (node.childForFieldName('value') ? null : node.childForFieldName('pattern')),
  },
  isElsewhere: (path) => /\.d\.[cm]?ts$|(^|[/.])(deno|bun|windows|win32)\.\w+$/.test(path),
  trivia: /^(toString|\[Symbol\.(toStringTag|for\(.*inspect.*)\])$/,
  synonyms: { '===': '==', '!==': '!=', readonly: '', async: '', substr: 'slice', substring: 'slice', Number: '' },
  bindings: (root) => partsOf(root).flatMap(bindingsOf),
  spelling: { ...C_SPELLING, nothing: 'undefined' },
};

function bindingsOf(node: Node): Binding[] {
  const binding = (name: Node, statement: string): Binding => ({
    name: fieldText(name, 'alias') ?? name.text.replace(/^(\* as|type) /, ''),
    statement,
    line: lineOf(name),
    endLine: endLineOf(node),
  });
  const required = /^(?:const|let|var) \w+ = require\(.*$/.test(node.text) && first(node)?.childForFieldName('name');
  if (required) return [binding(required, node.text)];
  if (node.type !== 'import_statement' || first(node)?.type !== 'import_clause') return [];
  const [keyword, source] = [
    node.text.startsWith('import type ') ? 'import type' : 'import',
    fieldText(node, 'source'),
  ];
  return partsOf(first(node)).flatMap((part) =>
    part.type === 'named_imports'
      ? partsOf(part).map((name) => binding(name, `${keyword} { ${name.text} } from ${source};`))
      : binding(part, `${keyword} ${part.text} from ${source};`),
  );
}

import type { Node } from 'web-tree-sitter';
import { type BehaviourRules, type Binding, C_SPELLING, always } from '../behaviour/behaviour-rules.js';
import { COMMENTS, endLineOf, fieldText, lineOf, partsOf } from '../syntax/nodes.js';

const TYPES =
  'struct_item enum_item union_item type_item associated_type function_signature_item type_arguments type_parameters ' +
  'where_clause lifetime visibility_modifier mutable_specifier function_modifiers extern_crate_declaration ' +
  'attribute_item inner_attribute_item primitive_type reference_type generic_type macro_definition';
const CONDITIONAL = 'function_item impl_item const_item static_item expression_statement let_declaration block';
/** Tests, and other systems. A feature may well be on. */
const ELSEWHERE =
  /^#!?\[(cfg\((?!not\((windows|test)|(any\()?unix|.*"linux").*\b(windows|test|target_\w+|miri|fuzzing|docsrs|unix)\b|(\w+::)*(test|bench)\b)/;

export const rustBehaviour: BehaviourRules = {
  inert: {
    ...always(TYPES),
    ...Object.fromEntries(CONDITIONAL.split(' ').map((type) => [type, isElsewhere])),
    mod_item: (node) => !node.childForFieldName('body') || isElsewhere(node),
    impl_item: (node) => /\bDebug$/.test(fieldText(node, 'trait') ?? '') || isElsewhere(node),
  },
  unwrap: {
    reference_expression: (node) => node.childForFieldName('value'),
    unary_expression: (node) => (node.text.startsWith('*') ? partsOf(node)[0] : null),
  },
  isElsewhere: (path, lines) =>
    /(^|\/)(build|tests?|windows|wasm\w*|macos)(\.rs$|\/)/.test(path) ||
    lines.some((line) => line.startsWith('#!') && ELSEWHERE.test(line)),
  trivia: /^(fmt|expecting|size_hint|description|source|main)$/,
  synonyms: Object.fromEntries(
    'clone cloned copied to_owned to_string into from as_ref as_str as_mut iter into_iter ref move return Self crate'
      .split(' ')
      .map((word) => [word, '']),
  ),
  unbuildable: 'compile_error!("");',
  bindings: (root) => partsOf(root).flatMap((node) => (node.type === 'use_declaration' ? bindingsOf(node) : [])),
  spelling: { ...C_SPELLING, without: (statement) => `if false { ${statement} }` },
};

function isElsewhere(node: Node): boolean {
  for (let at = node.previousNamedSibling; at; at = at.previousNamedSibling) {
    if (at.type !== 'attribute_item' && !COMMENTS.includes(at.type)) break;
    if (ELSEWHERE.test(at.text)) return true;
  }
  return false;
}

function bindingsOf(use: Node, node = use.childForFieldName('argument'), prefix = ''): Binding[] {
  if (!node) return [];
  if (node.type === 'scoped_use_list') {
    const inner = `${prefix}${fieldText(node, 'path')}::`;
    return partsOf(node.childForFieldName('list')).flatMap((part) => bindingsOf(use, part, inner));
  }
  const path = (prefix + node.text).replace(/::self$/, '');
  const name = /\w+$/.exec(path)?.[0];
  return name ? [{ name, statement: `use ${path};`, line: lineOf(node), endLine: endLineOf(use) }] : [];
}

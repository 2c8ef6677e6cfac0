import type { Node } from 'web-tree-sitter';
import { type BehaviourRules, type Binding, C_SPELLING, always } from './behaviour/behaviour-rules.js';
import { endLineOf, fieldText, lineOf, partsOf } from './syntax/nodes.js';

const OTHER_SYSTEM =
  /_(windows|darwin|ios|android|\w+bsd|dragonfly|solaris|illumos|aix|plan9|zos|js|wasm|wasip1|386|arm|s390x|ppc64\w*|riscv64)\.go$/;
const USUAL_TAG = /^(linux|unix|amd64|gc|go1\.\d+)$/;

export const goBehaviour: BehaviourRules = {
  inert: {
    ...always('type_declaration type_parameter_list type_arguments interface_type'),
    var_spec: (node) => !node.childForFieldName('value') || fieldText(node, 'name') === '_',
    // Locks, capacity and pools, which a plain test cannot see.
    expression_statement: ({ text }) => /^([\w.]+\.(Grow|R?Lock|R?Unlock)|[\w.]*[pP]ool\.Put|put[A-Z]\w*)\(/.test(text),
    defer_statement: ({ text }) => /\.(R?Unlock|Close|Put)\([^()]*\)$/.test(text),
  },
  unwrap: {
    // The length of nil is 0.
    binary_expression: (node) =>
      /^(\S+) [!=]= nil (&&|\|\|) len\(\1\) \S+ 0$/.test(node.text) ? node.childForFieldName('right') : null,
    // The size given to `make` is mostly a hint.
    call_expression: (node) => (fieldText(node, 'function') === 'make' ? node.childForFieldName('function') : null),
  },
  isElsewhere(path, lines) {
    const constraint = lines.slice(0, 40).find((line) => line.startsWith('//go:build '));
    return OTHER_SYSTEM.test(path) || (constraint !== undefined && !holdsUsually(constraint.slice(11)));
  },
  trivia: /^(String|GoString|Error|Unwrap|main)$/,
  synonyms: { any: '', ioutil: 'io', _: '' },
  unbuildable: 'undefinedFunction()',
  refusesUnusedImports: true,
  bindings: (root) => partsOf(root).flatMap(bindingsOf),
  spelling: { ...C_SPELLING, without: (statement) => `if false { ${statement} }` },
};

/** Whether a build constraint holds on Linux with no tags given. */
function holdsUsually(constraint: string): boolean {
  const inner = /\(([^()]*)\)/.exec(constraint);
  if (inner) return holdsUsually(constraint.replace(inner[0], holdsUsually(inner[1] ?? '') ? 'linux' : 'other'));
  const holds = (term: string): boolean => (term.startsWith('!') ? !holds(term.slice(1)) : USUAL_TAG.test(term));
  return constraint.split('||').some((all) => all.split('&&').every((term) => holds(term.trim())));
}

function bindingsOf(node: Node): Binding[] {
  if (node.type !== 'import_declaration') return [];
  return node.descendantsOfType('import_spec').map((spec) => ({
    name: fieldText(spec, 'name') ?? /(\w+)([./]v\d+)?"$/.exec(spec.text)?.[1] ?? '',
    statement: `import ${spec.text}`,
    line: lineOf(spec),
    endLine: endLineOf(node),
  }));
}

import type { Node } from 'web-tree-sitter';
import { type BehaviourRules, type Binding, always } from '../behaviour/behaviour-rules.js';
import { endLineOf, fieldText, lineOf, partsOf } from '../syntax/nodes.js';

const DECLARATION =
  /^(__(all|slots|version|author)__\b|\w+: [\w.]*TypeAlias\b|\w+ = [\w.]*(TypeVar|ParamSpec|NewType|getLogger)\(|\w+ = [\w.]*(Union|Optional|Callable|Literal)\[)/;

export const pythonBehaviour: BehaviourRules = {
  inert: {
    ...always(
      'type type_alias_statement nonlocal_statement global_statement ellipsis keyword_separator positional_separator',
    ),
    expression_statement: ({ firstChild }) => /^(concatenated_)?string$/.test(firstChild?.type ?? ''),
    assignment: (node) => !node.childForFieldName('right') || DECLARATION.test(node.text),
    decorated_definition: (node) => partsOf(node).some(({ text }) => /^@[\w.]*\b(overload|abstractmethod)$/.test(text)),
    decorator: ({ text }) => /^@[\w.]*\b(final|override|deprecated|wraps|dataclass|\w*cache\w*)\b/.test(text),
    argument_list: ({ parent }) => parent?.type === 'class_definition',
    class_definition: (node) => /\b(Protocol|TypedDict)\b/.test(fieldText(node, 'superclasses') ?? ''),
  },
  unwrap: {
    call(node) {
      const [first, second] = partsOf(node.childForFieldName('arguments'));
      const callee = fieldText(node, 'function') ?? '';
      if (/^(_|gettext|bool)$/.test(callee)) return first;
      return /^((t|typing)\.)?cast$/.test(callee) ? second : null;
    },
  },
  isElsewhere: (path) => /\.pyi$|(^|[/_])(win(32|dows|console)?|darwin|macos)(_\w+)?\.py$/.test(path),
  trivia: /^__(repr|str|dir|del|rich\w*)__$/,
  synonyms: { list: '', tuple: '', dict: '', format: '', from: '', elif: 'if' },
  bindings: (root) => partsOf(root).flatMap(bindingsOf),
  spelling: {
    not: (condition) => `not (${condition})`,
    never: (condition) => `False and (${condition})`,
    without: () => 'pass',
    nothing: 'None',
  },
};

function bindingsOf(node: Node): Binding[] {
  if (!/^import_(from_)?statement$/.test(node.type)) return [];
  const module = fieldText(node, 'module_name');
  return node.childrenForFieldName('name').map((name) => ({
    name: fieldText(name, 'alias') ?? name.text.replace(/\..*/, ''),
    statement: `${module === undefined ? '' : `from ${module} `}import ${name.text}`,
    line: lineOf(name),
    endLine: endLineOf(node),
  }));
}

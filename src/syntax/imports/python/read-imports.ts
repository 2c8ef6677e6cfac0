import type { Node } from 'web-tree-sitter';
import { fieldText, readNodes, spanOf } from '../../nodes.js';
import { ancestorsOf } from '../ancestors-of.js';
import type { Import } from '../import.js';

type Ancestor = { parent: Node; child: Node };

const CATCHES = /^except\s*:|^except[^:]*\b(ImportError|ModuleNotFoundError|(Base)?Exception)\b/;

export function readImports(root: Node, path: string): Import[] {
  const form = /\bsys\.path\b/.test(root.text) ? 'own search path' : undefined;
  const found = readNodes(root, { import_statement: namesOf, import_from_statement: namesOf });
  return found.flatMap(([node, names]) => {
    const around = ancestorsOf(node);
    const isType = path.endsWith('.pyi') || around.some(guardedBy(/^(\w+\.)?(TYPE_CHECKING|MYPY|False)\b(?!\s+or\b)/));
    const isLater = around.some(({ parent }) => parent.type === 'function_definition') || around.some(isMain);
    const runs = isType ? 'never' : isLater ? 'later' : 'load';
    const common = { ...spanOf(node), runs, form, optional: around.some(copes) } as const;
    return names.map((name) => ({ ...name, ...common, relative: name.specifier.startsWith('.') }));
  });
}

function namesOf(node: Node): Pick<Import, 'specifier' | 'member'>[] {
  const names = node.childrenForFieldName('name').map((name) => fieldText(name, 'name') ?? name.text);
  const specifier = fieldText(node, 'module_name')?.replace(/[\s\\]/g, '');
  if (specifier === undefined) return names.map((name) => ({ specifier: name }));
  return names.length === 0 ? [{ specifier }] : names.map((member) => ({ specifier, member }));
}

function guardedBy(condition: RegExp): (step: Ancestor) => boolean {
  return ({ parent, child }) => child.type === 'block' && condition.test(fieldText(parent, 'condition') ?? '');
}

const isMain = guardedBy(/^__name__\s*==\s*["']__main__/);

function copes(step: Ancestor): boolean {
  const { parent, child } = step;
  if (child.type !== 'block') return false;
  if (parent.type === 'try_statement') return parent.namedChildren.some(({ text }) => CATCHES.test(text));
  if (parent.type === 'with_statement')
    return /\b(suppress|raises|assertRaises)/.test(parent.firstNamedChild?.text ?? '');
  return guardedBy(/exists|is_?file|find_spec/)(step);
}

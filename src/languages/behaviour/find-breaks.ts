import type { Node } from 'web-tree-sitter';
import { lineOf, partsOf } from '../syntax/nodes.js';
import type { Spelling } from './behaviour-rules.js';
import { isIf, statementsOf } from './is-inert.js';

/** The surest to change behaviour come first. `refusal` turns off a check that raises an error. */
export const breakKinds = ['condition', 'comparison', 'result', 'call', 'refusal'] as const;

/** One line, rewritten so that it still builds and does something else. */
export interface Break {
  kind: (typeof breakKinds)[number];
  line: number;
  text: string;
}

const OPPOSITES = [
  ['===', '!=='],
  ['==', '!='],
  ['<', '>='],
  ['>', '<='],
  ['is', 'is not'],
  ['in', 'not in'],
  ['true', 'false'],
  ['True', 'False'],
];
/** Code that passes an error on, or that only saves time or memory. */
const PLUMBING =
  /\berr\w* [!=]= nil|cache|memo|pool|\bcap\(|capacity|\.(reserve|grow|shrink\w*|(r?un|r)?lock)\(|^super\b/i;
const REFUSAL = /^(raise|throw|panic|bail!|return Err\(|return\b.*\b(errors\.New|Errorf|Err[A-Z]\w+))/;

/** The ways to break this node itself. */
export function findBreaks(node: Node, lines: readonly string[], spelling: Spelling): Break[] {
  const rewrite = (kind: Break['kind'], part: Node, text: string | undefined): Break[] => {
    const { startPosition: start, endPosition: end } = part;
    const old = lines[start.row] ?? '';
    if (text === undefined || start.row !== end.row || PLUMBING.test(old.trim())) return [];
    return [{ kind, line: lineOf(part), text: (old.slice(0, start.column) + text + old.slice(end.column)).trimEnd() }];
  };
  const { type } = node;
  if (isIf(type)) {
    const written = node.childForFieldName('condition');
    const condition = written?.type === 'parenthesized_expression' ? partsOf(written)[0] : written;
    if (!condition || condition.type.startsWith('let_')) return [];
    const refuses = REFUSAL.test(statementsOf(node.childForFieldName('consequence')).at(-1)?.text ?? '');
    return [
      ...rewrite('condition', condition, flipped(condition) ?? spelling.not(condition.text)),
      ...(refuses ? rewrite('refusal', condition, spelling.never(condition.text)) : []),
    ];
  }
  if (type === 'binary_expression' || type === 'comparison_operator') return rewrite('comparison', node, flipped(node));
  const [value] = type === 'return_statement' || type === 'expression_statement' ? partsOf(node) : [];
  if (!value) return [];
  if (type === 'return_statement') {
    const isEmpty = /^(None|null|undefined|NotImplemented|self|this|void .*)$/.test(value.text);
    return rewrite('result', value, oppositeOf(value.text) ?? (isEmpty ? undefined : spelling.nothing));
  }
  const isAlone = lines[node.startPosition.row]?.trim() === node.text && /block|list/.test(node.parent?.type ?? '');
  return isAlone && /^(call|await)/.test(value.type) ? rewrite('call', node, spelling.without(node.text)) : [];
}

function flipped(comparison: Node): string | undefined {
  const [left, operator, right, more] = comparison.children;
  if (!/^(binary_expression|comparison_operator)$/.test(comparison.type) || !left || !operator || !right || more)
    return;
  const isPythonOnly = operator.type === 'in' && comparison.type === 'binary_expression';
  const opposite = isPythonOnly ? undefined : oppositeOf(operator.type);
  return opposite && `${left.text} ${opposite} ${right.text}`;
}

function oppositeOf(word: string): string | undefined {
  return OPPOSITES.find((pair) => pair.includes(word))?.find((each) => each !== word);
}

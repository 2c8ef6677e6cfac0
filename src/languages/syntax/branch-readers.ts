import type { Node } from 'web-tree-sitter';
import type { BranchKind } from '../language.js';
import type { NodeReaders } from '../node-readers.js';
import { partsOf } from './nodes.js';

/** Readers for types of node, separated by spaces, that are always the same kind of branch. */
export function all(kind: BranchKind, types: string): NodeReaders<BranchKind> {
  return Object.fromEntries(types.split(' ').map((type) => [type, () => kind]));
}

/** An `else if` is inside the first `if` in the tree, but beside it for the reader. An early exit nests nothing. */
export function ifOrElseIf(node: Node): BranchKind {
  if (isEarlyExit(node)) return 'flat';
  const { parent } = node;
  return parent?.type === 'else_clause' || (parent?.type === node.type && isAlternative(node, parent))
    ? 'flat'
    : 'nests';
}

export function plainElse(clause: Node): BranchKind | null {
  return partsOf(clause)[0]?.type.startsWith('if_') ? null : 'flat';
}

/** Reads a block, in a grammar that has no node for `else`. */
export function bareElse(block: Node): BranchKind | null {
  const { parent } = block;
  return parent && isAlternative(block, parent) ? 'flat' : null;
}

/** A run of one operator, as in `a && b && c`, counts once. */
export function logicalRun(node: Node): BranchKind | null {
  const operator = operatorOf(node);
  if (operator === undefined || !['&&', '||', 'and', 'or'].includes(operator)) return null;
  return operatorOf(node.childForFieldName('left')) === operator ? null : 'flat';
}

function isEarlyExit(node: Node): boolean {
  const then = node.childForFieldName('consequence') ?? node.childForFieldName('body');
  if (!then || then.endIndex - then.startIndex > 100 || node.childForFieldName('alternative')) return false;
  return /^[{\s]*(return|continue|break)[;}\s]*$/.test(then.text);
}

function operatorOf(node: Node | null): string | undefined {
  return node?.childForFieldName('operator')?.type;
}

function isAlternative(node: Node, parent: Node): boolean {
  return parent.childForFieldName('alternative')?.equals(node) ?? false;
}

import type { Node } from 'web-tree-sitter';
import { checkTime } from '../with-tree.js';

/** Innermost first, each with its child on the way to `node`. */
export function ancestorsOf(node: Node): { parent: Node; child: Node }[] {
  const steps = [];
  for (let child = node, parent = node.parent; parent; child = parent, parent = parent.parent) {
    checkTime(node);
    steps.push({ parent, child });
  }
  return steps;
}

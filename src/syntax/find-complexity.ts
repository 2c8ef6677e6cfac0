import type { Node } from 'web-tree-sitter';
import type { FunctionSpan } from './find-functions.js';
import type { BranchKind, Language } from './language.js';
import { endLineOf, lineOf, readNodes } from './nodes.js';

export interface Branch {
  line: number;
  /** 1, plus the depth for a branch that nests. */
  cost: number;
  /** How many nesting branches hold its code, itself included. */
  depth: number;
}

/**
 * Cognitive complexity, with two differences: an inner function is scored on its own, and a switch counts only its
 * costliest case, since cases are read one at a time.
 */
export interface Complexity extends FunctionSpan {
  /** The name of the function around it. */
  within: string;
  score: number;
  branches: Branch[];
}

/** A function or branch whose end has not been reached. */
interface Open {
  kind: BranchKind | 'function';
  end: number;
  owner: Complexity;
  depth: number;
  score: number;
  costliestCase: number;
}

export function findComplexity(root: Node, language: Language): Complexity[] {
  const found: Complexity[] = [];
  const open: Open[] = [];
  const nodes = [
    ...readNodes(root, language.functions).map(([node, name]) => ({ node, name, kind: 'function' as const })),
    ...readNodes(root, language.branches).map(([node, kind]) => ({ node, name: '', kind })),
  ].map((each) => ({ ...each, start: each.node.startIndex, end: each.node.endIndex }));

  for (const { node, name, kind, start, end } of nodes.sort((a, b) => a.start - b.start || b.end - a.end)) {
    closeUpTo(start, open);
    const outer = open.at(-1);
    if (kind === 'function') {
      const span = { name, line: lineOf(node), endLine: endLineOf(node) };
      const owner = { ...span, within: outer?.owner.name ?? '', score: 0, branches: [] };
      found.push(owner);
      open.push({ kind, end, owner, depth: 0, score: 0, costliestCase: 0 });
    } else if (outer) {
      const depth = outer.depth + (kind === 'nests' ? 1 : 0);
      const cost = { nests: depth, flat: 1, case: 0 }[kind];
      if (cost > 0) outer.owner.branches.push({ line: lineOf(node), cost, depth });
      open.push({ kind, end, owner: outer.owner, depth, score: cost, costliestCase: 0 });
    }
  }
  closeUpTo(Infinity, open);
  return found;
}

function closeUpTo(index: number, open: Open[]): void {
  for (let last = open.at(-1); last && last.end <= index; last = open.at(-1)) {
    open.pop();
    const [outer, score] = [open.at(-1), last.score + last.costliestCase];
    if (last.kind === 'function') last.owner.score = score;
    else if (outer && last.kind === 'case') outer.costliestCase = Math.max(outer.costliestCase, score);
    else if (outer) outer.score += score;
  }
}

import type { Node } from 'web-tree-sitter';
import type { BranchKind, Language } from '../language.js';
import type { NodeReaders } from '../node-readers.js';
import { endLineOf, lineOf, readNodes } from './nodes.js';

/** Lines count from 1. */
export interface FunctionSpan {
  name: string;
  line: number;
  endLine: number;
}

interface Branch {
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

/** Outer functions come before inner ones. */
export function findComplexity(root: Node, language: Language): Complexity[] {
  const found: Complexity[] = [];
  const open: Open[] = [];
  for (const [node, fact] of readNodes(root, readersOf(language))) {
    closeUpTo(node.startIndex, open);
    const [outer, end] = [open.at(-1), node.endIndex];
    if (typeof fact === 'object') {
      const span = { name: fact.name, line: lineOf(node), endLine: endLineOf(node) };
      const owner = { ...span, within: outer?.owner.name ?? '', score: 0, branches: [] };
      found.push(owner);
      open.push({ kind: 'function', end, owner, depth: 0, score: 0, costliestCase: 0 });
    } else if (outer) {
      const depth = outer.depth + (fact === 'nests' ? 1 : 0);
      const cost = { nests: depth, flat: 1, case: 0 }[fact];
      if (cost > 0) outer.owner.branches.push({ line: lineOf(node), cost, depth });
      open.push({ kind: fact, end, owner: outer.owner, depth, score: cost, costliestCase: 0 });
    }
  }
  closeUpTo(Infinity, open);
  return found;
}

/** One table, so that functions and branches come in one order. */
function readersOf({ functions, branches }: Language): NodeReaders<BranchKind | { name: string }> {
  const readers: ReturnType<typeof readersOf> = { ...branches };
  for (const [type, nameOf] of Object.entries(functions)) {
    readers[type] = (node) => {
      const name = nameOf(node);
      return name ? { name } : branches[type]?.(node);
    };
  }
  return readers;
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

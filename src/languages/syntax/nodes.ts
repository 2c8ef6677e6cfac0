import type { Node } from 'web-tree-sitter';
import type { HandlerNodes, NonCodeKind } from '../language.js';
import type { NodeReaders } from '../node-readers.js';
import { checkTime } from './parse.js';

export const COMMENTS = ['comment', 'line_comment', 'block_comment'];

const walks = new WeakMap<Node, { types: Set<string>; nodes: Node[]; typeOf: string[] }>();

/** A walk of the tree is slow. After this one, `nodesOfType` needs none for these types. */
export function walkOnce(root: Node, types: string[]): void {
  const nodes = root.descendantsOfType(types);
  walks.set(root, { types: new Set(types), nodes, typeOf: nodes.map(({ type }) => type) });
}

/** In source order, outer before inner. */
export function nodesOfType(root: Node, types: string[]): Node[] {
  const [walk, wanted] = [walks.get(root), new Set<string | undefined>(types)];
  if (!walk || !types.every((type) => walk.types.has(type))) return root.descendantsOfType(types);
  return walk.nodes.filter((_, i) => wanted.has(walk.typeOf[i]));
}

/** What the readers make of every node that they know, in source order, outer before inner. */
export function readNodes<Fact>(root: Node, readers: NodeReaders<Fact>): [Node, Fact][] {
  return nodesOfType(root, Object.keys(readers)).flatMap((node): [Node, Fact][] => {
    checkTime(root);
    // A keyword may have the same type as the construct that it starts.
    const fact = node.isNamed ? readers[node.type]?.(node) : null;
    return fact ? [[node, fact]] : [];
  });
}

export function fieldText(node: Node | null | undefined, field: string): string | undefined {
  return node?.childForFieldName(field)?.text;
}

export function ownName(node: Node): string | undefined {
  return fieldText(node, 'name');
}

/** The named children, without comments. */
export function partsOf(node: Node | null | undefined): Node[] {
  return node?.namedChildren.filter((child) => !COMMENTS.includes(child.type)) ?? [];
}

export function isEmptyBlock(node: Node | null | undefined): boolean {
  return node?.firstChild?.type === '{' && partsOf(node).every((part) => /^;?$/.test(part.text));
}

/** Reads a `catch_clause`, which most grammars share. */
export function emptyCatch(clause: Node): HandlerNodes | null {
  if (!isEmptyBlock(clause.childForFieldName('body'))) return null;
  const guarded = clause.parent?.childForFieldName('body');
  return guarded ? { kind: 'catch', handler: clause, guarded } : null;
}

/** Reads a literal: a long one, or a record declared outside any function, is data, unless it holds code. */
export function tableWithout(...code: string[]): (literal: Node) => NonCodeKind | null {
  return (literal) => {
    const span = endLineOf(literal) - lineOf(literal);
    const isTable = span >= 20 || (span >= 4 && literal.parent?.parent?.startPosition.column === 0);
    return isTable && literal.descendantsOfType(code).length === 0 ? 'data' : null;
  };
}

/** Names a callback after the call that it is passed to: `test("adds")`, or `items.map()`. */
export function callbackName(callback: Node): string | undefined {
  const list = callback.parent;
  if (!list || !['arguments', 'argument_list'].includes(list.type)) return undefined;
  const call = list.parent;
  const callee = call?.childForFieldName('function') ?? call?.childForFieldName('constructor');
  const name = callee ? calleeName(callee) : fieldText(call, 'name');
  const first = list.firstNamedChild;
  return name && `${name}(${first?.type.includes('string') ? first.text : ''})`;
}

/** The end of a chain: `then` for `load(x).then`, and `test.each` for `test.each(rows)`. */
function calleeName(callee: Node): string | undefined {
  const { text } = callee.childForFieldName('function') ?? callee;
  return /[\w$][\w$.:]*$/.exec(text.slice(-80))?.[0];
}

/** Whether only white space comes before the node on its line. */
export function startsLine(node: Node, lines: readonly string[]): boolean {
  const { row, column } = node.startPosition;
  return lines[row]?.slice(0, column).trim() === '';
}

export function lineOf(node: Node): number {
  return node.startPosition.row + 1;
}

/** A node that takes in its line ending does not reach the next line. */
export function endLineOf(node: Node): number {
  const { row, column } = node.endPosition;
  return column === 0 ? Math.max(row, lineOf(node)) : row + 1;
}

/** The statement of a block that matches and is always reached: it is under no condition, and follows no `return`. */
export function unconditional(block: Node | null | undefined, statement: RegExp): Node | undefined {
  if (!block || !/skip|fixme|ignore|incomplete|inconclusive|pending|omit/i.test(block.text)) return undefined;
  const statements = partsOf(block).flatMap((part) => (part.type === 'statement_list' ? partsOf(part) : part));
  const first = statements.find(({ text }) => statement.test(text) || /\breturn\b/.test(text));
  return first && statement.test(first.text) ? first : undefined;
}

export function spanOf(node: Node): { line: number; endLine: number } {
  return { line: lineOf(node), endLine: endLineOf(node) };
}

/** Innermost first, each with its child on the way to `node`. */
export function ancestorsOf(node: Node): { parent: Node; child: Node }[] {
  const steps = [];
  for (let child = node, parent = node.parent; parent; child = parent, parent = parent.parent) {
    checkTime(node);
    steps.push({ parent, child });
  }
  return steps;
}

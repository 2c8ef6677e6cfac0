import type { Node } from 'web-tree-sitter';

/** For each type of node, how to read one kind of fact from it. */
export type NodeReaders<Fact> = Record<string, (node: Node) => Fact | null | undefined>;

import type { Node } from 'web-tree-sitter';

/** Functions that read a fact from a node, by the type of node. */
export type NodeReaders<Fact> = Record<string, (node: Node) => Fact | null | undefined>;

import type { Node } from 'web-tree-sitter';
import type { NodeReaders } from '../node-readers.js';

/** What a language adds to the common rules for telling behaviour from the rest, and for editing it. */
export interface BehaviourRules {
  /** True for a node that no test need hold in place, such as a type or an import. */
  inert: NodeReaders<boolean>;
  /** Gives the one part of a node that is not inert, such as the value in a cast. */
  unwrap?: NodeReaders<Node>;
  /** Whether a whole file is left out of an ordinary run of the tests. */
  isElsewhere?: (path: string, lines: readonly string[]) => boolean;
  /** Matches the names of functions that are too plain for a test of their own. */
  trivia?: RegExp;
  /** Words that mean the same as another, or nothing. */
  synonyms?: Record<string, string>;
  /** Only for a compiled language: a statement that parses, and stops the build if it is compiled. */
  unbuildable?: string;
  /** Whether an import that nothing uses is an error. */
  refusesUnusedImports?: boolean;
  /** The names that the file's top level imports. */
  bindings?: (root: Node) => Binding[];
  /** With none, new code in the language gets no edit. */
  spelling?: Spelling;
}

export interface Binding {
  name: string;
  /** One line that imports this name alone. */
  statement: string;
  /** Where the name is. */
  line: number;
  /** The last line of the statement that imports it. */
  endLine: number;
}

/** How to write small edits. */
export interface Spelling {
  not: (condition: string) => string;
  never: (condition: string) => string;
  /** What takes the place of a statement that is left out. */
  without: (statement: string) => string;
  /** A value that any function may return. */
  nothing?: string;
}

export const C_SPELLING: Spelling = {
  not: (condition) => `!(${condition})`,
  never: (condition) => `false && (${condition})`,
  without: () => '',
};

/** Readers for types of node, separated by spaces, that are always inert. */
export function always(types: string): NodeReaders<boolean> {
  return Object.fromEntries(types.split(' ').map((type) => [type, () => true]));
}

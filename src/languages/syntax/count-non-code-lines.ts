import type { Node } from 'web-tree-sitter';
import { languageOf } from '../all-languages.js';
import type { Language, NonCodeKind } from '../language.js';
import { COMMENTS, endLineOf, lineOf, readNodes, startsLine } from './nodes.js';
import { withTree } from './parse.js';

/** How many of a file's lines are not its logic, by what they are. */
export type NonCodeLines = Record<NonCodeKind, number>;

/** Few files are asked about, so this is no part of `readSyntax`. Null when the file was not parsed. */
export async function countNonCodeLines(path: string, lines: readonly string[]): Promise<NonCodeLines | null> {
  const language = languageOf(path, lines);
  return language && withTree(language, lines, (root) => countInTree(root, language, lines));
}

function countInTree(root: Node, language: Language, lines: readonly string[]): NonCodeLines {
  const comment = (node: Node): NonCodeKind | null => (startsLine(node, lines) ? 'comments' : null);
  const readers = { ...Object.fromEntries(COMMENTS.map((type) => [type, comment])), ...language.nonCodeLines };
  const nonCode = { comments: 0, data: 0, tests: 0 };
  let counted = 0;
  for (const [node, kind] of readNodes(root, readers)) {
    const end = endLineOf(node);
    nonCode[kind] += Math.max(0, end - Math.max(counted, lineOf(node) - 1));
    counted = Math.max(counted, end);
  }
  return nonCode;
}

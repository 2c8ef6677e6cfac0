import type { Node } from 'web-tree-sitter';
import type { BallastKind, Language } from './language.js';
import { languageOf } from './languages.js';
import { COMMENTS, endLineOf, lineOf, readNodes, startsLine } from './nodes.js';
import { withTree } from './with-tree.js';

/** How many of a file's lines are not its logic, by what they are. */
export type Ballast = Record<BallastKind, number>;

/** Few files are asked about, so this is no part of `readSyntax`. Null when the file was not parsed. */
export async function readBallast(path: string, lines: readonly string[]): Promise<Ballast | null> {
  const language = languageOf(path, lines);
  return language && withTree(language, lines, (root) => findBallast(root, language, lines));
}

function findBallast(root: Node, language: Language, lines: readonly string[]): Ballast {
  const comment = (node: Node): BallastKind | null => (startsLine(node, lines) ? 'comments' : null);
  const readers = { ...Object.fromEntries(COMMENTS.map((type) => [type, comment])), ...language.ballast };
  const ballast = { comments: 0, data: 0, tests: 0 };
  let counted = 0;
  for (const [node, kind] of readNodes(root, readers)) {
    const end = endLineOf(node);
    ballast[kind] += Math.max(0, end - Math.max(counted, lineOf(node) - 1));
    counted = Math.max(counted, end);
  }
  return ballast;
}

import type { Node, Tree } from 'web-tree-sitter';
import type { Language } from './language.js';
import { loadGrammar } from './load-grammar.js';

export const MAX_CHARACTERS = 1_000_000;
export const MINIFIED = { characters: 5000, perLine: 250 };
const TIMEOUT_MS = 5000;

const deadlines = new WeakMap<Tree, () => boolean>();
class TooSlow extends Error {}

/** For loops over nodes: in very deep code, asking each for its parent or descendants takes quadratic time. */
export function checkTime({ tree }: Node): void {
  if (deadlines.get(tree)?.()) throw new TooSlow();
}

export function isTooLarge(lines: readonly string[]): boolean {
  const size = lines.reduce((sum, line) => sum + line.length + 1, 0);
  return size > MAX_CHARACTERS || (size > MINIFIED.characters && size / lines.length > MINIFIED.perLine);
}

/** Parses, calls `read`, and frees the tree, so `read` must keep no node. Null for a huge, minified or slow file. */
export async function withTree<Facts>(
  language: Language,
  lines: readonly string[],
  read: (root: Node) => Facts,
  timeoutMs = TIMEOUT_MS,
): Promise<Facts | null> {
  if (isTooLarge(lines)) return null;
  const parser = (await loadGrammar(language.grammar)).createParser();
  const isLate = startTimer(timeoutMs);
  let tree;
  try {
    tree = parser.parse(`${lines.join('\n')}\n`, null, { progressCallback: isLate });
    if (!tree) return null;
    deadlines.set(tree, isLate);
    return read(tree.rootNode);
  } catch (error) {
    if (error instanceof TooSlow) return null;
    throw error;
  } finally {
    tree?.delete();
    parser.delete();
  }
}

/** Counts processor time, so that a busy machine gives the same review. The clock is asked first because it is cheaper. */
function startTimer(limitMs: number): () => boolean {
  const [started, used] = [performance.now(), process.cpuUsage()];
  return () => performance.now() - started > limitMs && process.cpuUsage(used).user / 1000 > limitMs;
}

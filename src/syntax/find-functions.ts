import type { Node } from 'web-tree-sitter';
import { clip } from '../system/words.js';
import type { Language } from './language.js';
import { endLineOf, lineOf, readNodes } from './nodes.js';

/** Lines count from 1. */
export interface FunctionSpan {
  name: string;
  line: number;
  endLine: number;
}

export function findFunctions(root: Node, language: Language): FunctionSpan[] {
  return readNodes(root, language.functions).map(([node, name]) => ({
    name: clip(name.replace(/\s+/g, ' '), 100),
    line: lineOf(node),
    endLine: endLineOf(node),
  }));
}

import type { Language } from '../language.js';
import { javascript } from './javascript.js';

export const typescript: Language = {
  ...javascript,
  name: 'TypeScript',
  grammar: 'tree-sitter-typescript.wasm',
  extensions: /\.[cm]?ts$/i,
  shebang: /\b(tsx|ts-node|deno|bun)\b/,
};

export const tsx: Language = {
  ...typescript,
  name: 'TSX',
  grammar: 'tree-sitter-tsx.wasm',
  extensions: /\.tsx$/i,
  shebang: undefined,
};

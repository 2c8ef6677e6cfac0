import { languageOf } from '../languages.js';
import { bash } from './bash.js';
import { cpp } from './cpp.js';
import { go } from './go.js';
import type { ImportRules } from './import.js';
import { java } from './java.js';
import { javascript } from './javascript.js';
import { python } from './python.js';
import { rust } from './rust.js';

/** By the language's name. */
export const importRules: Readonly<Record<string, ImportRules>> = {
  TypeScript: javascript,
  TSX: javascript,
  JavaScript: javascript,
  Python: python,
  Go: go,
  Rust: rust,
  Java: java,
  'C/C++': cpp,
  Bash: bash,
};

export function importRulesOf(path: string, lines: readonly string[] = []): ImportRules | null {
  return importRules[languageOf(path, lines)?.name ?? ''] ?? null;
}

import type { ImportRules } from './imports/import.js';
import type { Language } from './language.js';
import { bash } from './languages/bash.js';
import { cpp } from './languages/cpp.js';
import { go } from './languages/go.js';
import { java } from './languages/java.js';
import { javascript } from './languages/javascript.js';
import { python } from './languages/python.js';
import { rust } from './languages/rust.js';
import { tsx, typescript } from './languages/typescript.js';

export const languages: readonly Language[] = [typescript, tsx, javascript, python, go, rust, java, cpp, bash];

export function languageOf(path: string, lines: readonly string[]): Language | null {
  const first = lines[0]?.startsWith('#!') ? lines[0].slice(0, 200) : '';
  return (
    languages.find(({ extensions }) => extensions.test(path)) ??
    languages.find(({ shebang }) => shebang?.test(first)) ??
    null
  );
}

export function importRulesOf(path: string, lines: readonly string[] = []): ImportRules | null {
  return languageOf(path, lines)?.imports ?? null;
}

import { join } from '../../system/index.js';
import type { Resolution } from './import-rules.js';
import type { ProjectFiles } from './project.js';

const WORDS_PER_PATTERN = 100;

/** Groups that match any of the words, for JavaScript and for git. Each is short enough to be an argument. */
export function anyOf(words: readonly string[]): string[] {
  const escaped = [...new Set(words)].filter((word) => /^[^\n]+$/.test(word)).map(escapePattern);
  const groups = [];
  for (let i = 0; i < escaped.length; i += WORDS_PER_PATTERN) {
    groups.push(`(${escaped.slice(i, i + WORDS_PER_PATTERN).join('|')})`);
  }
  return groups;
}

export function escapePattern(text: string): string {
  return text.replace(/[\\^$.*+?()[{|]/g, '\\$&');
}

/**
 * Finds a file that is named by its path. It may also be reached through a search path or another working folder,
 * so it is missing for certain only when no file's path ends that way.
 */
export function findIncluded(name: string, folders: readonly string[], project: ProjectFiles): Resolution {
  const tried = folders.map((folder) => join(folder, name));
  const files = tried.filter((path) => project.has(path)).slice(0, 1);
  const tail = join(name).replace(/^(\.\.\/)+/, '');
  return { files, tried, certain: files.length > 0 || project.endingIn(tail).length === 0 };
}

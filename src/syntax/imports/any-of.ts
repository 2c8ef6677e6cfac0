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

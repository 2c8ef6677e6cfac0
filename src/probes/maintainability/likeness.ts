/** The share of their words that two pieces of code have in common, from 0 to 1. */
export function likeness(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  const shared = [...a].filter((word) => b.has(word)).length;
  return a.size + b.size === 0 ? 1 : shared / (a.size + b.size - shared);
}

/** The words on a span of lines, which count from 1. */
export function wordsOf(lines: readonly string[], { line, endLine }: { line: number; endLine: number }): Set<string> {
  return new Set(lines.slice(line - 1, endLine).flatMap((text) => text.match(/\w+/g) ?? []));
}

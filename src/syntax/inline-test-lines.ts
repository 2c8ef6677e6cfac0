const RUST_MODULE = /^(#\[cfg\((all\()?test\b.*\]\s*)?mod tests? \{/;
/** The condition under which C compiles a file's own tests. */
export const C_TEST_GUARD = /^#\s*(ifdef\s+|if\s+defined[\s(]+)(\w+_|UNIT|SELF)?TESTS?\b/;

/** The numbers of the lines that hold a source file's own tests. It needs no syntax tree, so it is cheap on any file. */
export function inlineTestLines(lines: readonly string[]): Set<number> {
  const found = new Set<number>();
  let [depth, inModule] = [0, false];
  for (const [i, line] of lines.entries()) {
    if (depth === 0) depth = Number(C_TEST_GUARD.test(line));
    else if (/^#\s*if/.test(line)) depth++;
    else if (/^#\s*endif/.test(line) || (depth === 1 && /^#\s*el/.test(line))) depth--;
    inModule ||= RUST_MODULE.test(line);
    if (depth > 0 || inModule) found.add(i + 1);
  }
  return found;
}

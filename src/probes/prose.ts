const PROSE =
  /\.(mdx?|markdown|rst|adoc|asciidoc|org)$|(?<!CMakeLists|(?:requirements|constraints)[\w./-]{0,100})\.txt$|(^|\/)(README|INSTALL|CONTRIBUTING|HACKING|NEWS|CHANGES|TODO)$/i;
const FENCE = /^[ \t]*(`{3,}(?=[^`]*$)|~{3,})(.*)$/;

/** Whether a file's name says that it is written for people. */
export function isProsePath(path: string): boolean {
  return PROSE.test(path);
}

/** For each line number in a fenced code block, that of the line which opens it. A fence that never closes is none. */
export function fencedLines(lines: readonly string[], path = ''): Map<number, number> {
  const fenced = new Map<number, number>();
  const isAsciiDoc = /\.(adoc|asciidoc|txt)$/.test(path);
  let open: { line: number; fence: string } | null = null;
  for (const [i, text] of lines.entries()) {
    const isFence: boolean = isAsciiDoc && isRule(text, open ? '' : lines[i - 1]);
    const [, fence, rest = '']: string[] = FENCE.exec(isFence ? '```' : text) ?? [];
    if (fence === undefined) continue;
    if (open === null) open = { line: i + 1, fence };
    else if (fence.startsWith(open.fence) && rest.trim() === '') {
      for (let line = open.line; line <= i + 1; line++) fenced.set(line, open.line);
      open = null;
    }
  }
  return fenced;
}

/** AsciiDoc's fence, unless it underlines the heading above it. */
function isRule(text: string, above = ''): boolean {
  return /^(-{4,}|\.{4,})$/.test(text) && !(/^\w/.test(above) && Math.abs(above.length - text.length) <= 2);
}

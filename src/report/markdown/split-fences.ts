interface Block {
  /** Null for prose; for code, what follows the opening fence. */
  language: string | null;
  lines: string[];
}

const FENCE = /^([ \t]*)(`{3,}|~{3,})/;

/** Splits text into prose and fenced code. A fence that is never closed runs to the end. */
export function splitFences(lines: readonly string[]): Block[] {
  let block: Block = { language: null, lines: [] };
  let open: Fence | null = null;
  const blocks = [block];
  for (const line of lines) {
    const fence = fenceOf(line);
    if (fence && (!open || closes(fence, open))) {
      open = open ? null : fence;
      block = { language: open ? open.info : null, lines: [] };
      blocks.push(block);
    } else {
      block.lines.push(line.slice(Math.min(open?.indent ?? 0, line.length - line.trimStart().length)));
    }
  }
  return blocks.filter(({ lines }) => lines.some((line) => line.trim() !== ''));
}

interface Fence {
  indent: number;
  marks: string;
  info: string;
}

function fenceOf(line: string): Fence | null {
  const [start, indent = '', marks = ''] = FENCE.exec(line) ?? [];
  if (start === undefined) return null;
  const info = line.slice(start.length).trim();
  return info.includes('`') ? null : { indent: indent.length, marks, info };
}

function closes(fence: Fence, open: Fence): boolean {
  return fence.info === '' && fence.marks.startsWith(open.marks) && fence.indent < open.indent + 4;
}

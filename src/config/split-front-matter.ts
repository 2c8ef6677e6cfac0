export interface LensText {
  /** The YAML between the `---` lines, after enough empty lines to keep the file's numbering. */
  frontMatter: string;
  brief: string;
  /** Where the brief starts. */
  line: number;
}

const MARKER = /^---(\s+#.*)?$/;
/** What a word processor, or a finger that stays down, makes of the marker. */
const DASHES = /^(-{4,}|-?[–—][-–—]?)$/;

/** Null when the front matter is opened and never closed. */
export function splitFrontMatter(text: string): LensText | null {
  const lines = text.split(/\r\n?|\n/);
  const open = lines.findIndex((line) => line.trim() !== '');
  const fence = lines[open]?.trim() ?? '';
  const isRetyped = DASHES.test(fence) && /^[a-z]+:/.test(lines[open + 1] ?? '');
  if (!MARKER.test(fence) && !isRetyped) return { frontMatter: '', brief: lines.join('\n').trim(), line: 1 };
  const closes = (line: string): boolean => MARKER.test(line) || DASHES.test(line) || line === '...';
  const close = lines.findIndex((line, i) => i > open && closes(line.trimEnd()));
  if (close < 0) return null;
  const frontMatter = '\n'.repeat(open + 1) + lines.slice(open + 1, close).join('\n');
  const brief = lines.slice(close + 1).join('\n');
  return { frontMatter, brief: brief.trim(), line: close + 2 };
}

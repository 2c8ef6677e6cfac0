export interface LensText {
  /** The YAML between the `---` lines, after enough empty lines to keep the file's numbering. */
  frontMatter: string;
  brief: string;
  /** Where the brief starts. */
  line: number;
}

/** Null when the front matter is opened and never closed. */
export function splitFrontMatter(text: string): LensText | null {
  const lines = text.split(/\r?\n/);
  const open = lines.findIndex((line) => line.trim() !== '');
  if (lines[open]?.trim() !== '---') return { frontMatter: '', brief: text.trim(), line: 1 };
  const close = lines.findIndex((line, i) => i > open && line.trimEnd() === '---');
  if (close < 0) return null;
  const frontMatter = '\n'.repeat(open + 1) + lines.slice(open + 1, close).join('\n');
  const brief = lines.slice(close + 1).join('\n');
  return { frontMatter, brief: brief.trim(), line: close + 2 };
}

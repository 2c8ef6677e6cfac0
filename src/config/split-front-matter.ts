interface LensText {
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
  const lines = unwrap(text.replace(/\r\n?/g, '\n')).split('\n');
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

/** Blanks what a copy from a chat or a web page leaves before the front matter, where it would make that prose. */
function unwrap(text: string): string {
  const visible = text.replace(/^[\u200B\u2060]+/, '');
  const isFenced = /^\s*`{3,}\w* *\n---\s/.test(visible);
  return isFenced ? visible.replace(/`+\w*/, '').replace(/\n`{3,}\s*$/, '') : visible;
}

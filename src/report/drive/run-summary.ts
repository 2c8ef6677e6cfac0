import { joinBlocks, list } from '../markdown/blocks.js';
import { markdownLine } from '../sanitise/markdown.js';
import { plainLine } from '../sanitise/plain-text.js';
import type { Paint } from '../terminal/paint.js';
import { hanging, spaced, wrap } from '../terminal/wrap.js';

/** What a `report` step says of a run. All its text is untrusted. */
export interface RunSummary {
  headline: string | null;
  sections: { title: string; lines: string[] }[];
}

/** As plain text, or for a terminal. */
export function summaryLines({ headline, sections }: RunSummary, width = Infinity, paint?: Paint): string[] {
  const bold = (text: string): string => paint?.(text, 'bold') ?? text;
  return spaced([
    ...sections.map(({ title, lines }) => [
      bold(plainLine(title)),
      ...lines.flatMap((line) => hanging('- ', line, width)),
    ]),
    headline === null ? [] : wrap(headline, width).map(bold),
  ]);
}

/** `cut` shortens a text, and makes it inert. */
export function summaryMarkdown({ headline, sections }: RunSummary, cut: (text: string) => string): string {
  const line = (text: string): string => markdownLine(cut(text));
  return joinBlocks(
    headline !== null && `**${line(headline)}**`,
    ...sections.flatMap(({ title, lines }) => [`## ${line(title)}`, list(lines.map(line))]),
  );
}

/** Sets Markdown blocks apart, and skips those that are absent. */
export function joinBlocks(...blocks: (string | null | false)[]): string {
  return blocks.filter(Boolean).join('\n\n');
}

export function list(items: readonly string[]): string {
  return items.map((item) => `- ${item}`).join('\n');
}

/** Empty when there are no items. */
export function titledList(title: string, items: readonly string[]): string {
  return items.length === 0 ? '' : joinBlocks(`**${title}**`, list(items));
}

/** `summary` is HTML, so it must be our own text. Empty when there is no content. */
export function folded(summary: string, content: string): string {
  return content && joinBlocks(`<details>\n<summary>${summary}</summary>`, content, '</details>');
}

export function fits(text: string, { maxLength = Infinity, maxBytes = Infinity }: MarkdownOptions): boolean {
  return text.length <= maxLength && Buffer.byteLength(text) <= maxBytes;
}

/** Text is never cut after it is rendered, since a cut could open a fence or leave half a token. */
export function firstThatFits(versions: Iterable<string>, options: MarkdownOptions): string {
  for (const version of versions) if (fits(version, options)) return version;
  return '';
}

/** From `count` down to 0, in steps that keep the number of attempts logarithmic. */
export function* fewerAndFewer(count: number): Generator<number> {
  for (let left = count; left > 0; left = Math.floor(left * 0.8)) yield left;
  yield 0;
}

export function shortenedNotice(leftOut: readonly string[]): string {
  return `_Shortened to fit. Left out: ${leftOut.join(', ')}. The whole is in the job summary or the report files._`;
}

export interface MarkdownOptions {
  /** In UTF-16 code units, which are never fewer than the characters that GitHub counts in a comment. */
  maxLength?: number;
  /** In bytes of UTF-8, which is how a job summary is measured. */
  maxBytes?: number;
  /** Such as `https://github.com/o/r`. Makes links of locations and commits. */
  blobUrl?: string;
}

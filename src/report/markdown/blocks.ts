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

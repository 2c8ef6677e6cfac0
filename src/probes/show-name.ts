/** A function's name as inline code. A callback's name quotes source, where a cut could hide a secret from masking. */
export function showName(name: string): string {
  const isPartial = name.endsWith('…') || name.length > 100 || /\n/.test(name);
  return `\`${(isPartial ? `${/^[\w$.:]*/.exec(name)?.[0]}(…)` : name).replaceAll('`', "'")}\``;
}

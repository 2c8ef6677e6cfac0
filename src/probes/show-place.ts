/** `path:line`, as code. */
export function showPlace(path: string, line: number | string | null = null): string {
  return `\`${path.replace(/[`\n]/g, ' ')}${line === null ? '' : `:${line}`}\``;
}

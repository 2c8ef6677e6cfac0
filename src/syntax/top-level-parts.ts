/** Lines count from 1. */
export interface Part {
  line: number;
  endLine: number;
}

const TOKEN = /\/\/.*|\/\*[^]*?(?:\*\/|$)|"(?:[^"\\\n]|\\[^])*"|'(?:[^'\\\n]|\\.)*'|[{}\n]/g;

/**
 * Cuts C after each line that is only the `}` of an outermost block, without parsing it. Where the braces do not add
 * up, as when `#if` splits a statement, the file is one part.
 */
export function topLevelParts(lines: readonly string[]): Part[] {
  const parts: Part[] = [];
  let [depth, line, start] = [0, 1, 1];
  for (const token of lines.join('\n').match(TOKEN) ?? []) {
    if (token === '\n') line++;
    else if (token === '{') depth++;
    else if (token !== '}') line += token.split('\n').length - 1;
    else if (--depth < 0) break;
    else if (depth === 0 && lines[line - 1] === '}') {
      parts.push({ line: start, endLine: line });
      start = line + 1;
    }
  }
  return depth === 0 ? [...parts, { line: start, endLine: lines.length }] : [{ line: 1, endLine: lines.length }];
}

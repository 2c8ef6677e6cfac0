const ESCAPE = /\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/y;
/** Outside a string, these show that the object was abandoned and the reply has moved on. */
const ABANDONED = /\n[ \t]{0,8}```|<\/think/y;

/** Finds the object's end, and mends the slips that have one reading. `json` is absent when it never closes. */
export function scanObject(text: string, start: number): { end: number; json?: string } {
  const inlineCode = text[start - 1] === '`';
  const out: string[] = [];
  let depth = 0;
  for (let i = start; i < text.length; i++) {
    const char = text.charAt(i);
    if ((inlineCode && char === '`') || matchesAt(ABANDONED, text, i)) return { end: i };
    copyMark(char, out);
    if (char === '"') i = copyString(text, i + 1, out);
    if (char === '{') depth++;
    if (char === '}' && --depth === 0) return { end: i + 1, json: out.join('') };
  }
  return { end: text.length };
}

/** Runs of white space are kept as one character, so a trailing comma, which is dropped, is at most two back. */
function copyMark(char: string, out: string[]): void {
  const afterSpace = isSpace(out.at(-1));
  if (afterSpace && isSpace(char)) return;
  if ((char === '}' || char === ']') && out.at(afterSpace ? -2 : -1) === ',') out.length = out.lastIndexOf(',');
  out.push(char);
}

/** Escapes stray backslashes and control characters. Returns where the closing quote is, or else the text's end. */
function copyString(text: string, start: number, out: string[]): number {
  for (let i = start; i < text.length; i++) {
    const char = text.charAt(i);
    if (char === '\\') out.push(matchesAt(ESCAPE, text, i) ? char + text.charAt(++i) : '\\\\');
    else out.push(char < ' ' ? JSON.stringify(char).slice(1, -1) : char);
    if (char === '"') return i;
  }
  return text.length;
}

function isSpace(char: string | undefined): boolean {
  return char === ' ' || char === '\n' || char === '\r' || char === '\t';
}

function matchesAt(pattern: RegExp, text: string, index: number): boolean {
  pattern.lastIndex = index;
  return pattern.test(text);
}

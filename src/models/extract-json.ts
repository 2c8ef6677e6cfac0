import { parseJson } from '../system/index.js';

/** A brace that opens something meant as an object, valid or not, as opposed to a brace in prose or code. */
const OBJECT_START = String.raw`\{(?=\s*(?:["'“}]|/[/*]|[\w$-]{1,80}\s*:))`;
const LEADING_THOUGHT = /^\s*<(think|thinking)>/;
const VALUE_FOLLOWS = /(?:["']\s*:|[[,])\s*$/;
const NEXT_KEY = /,\s*"[\w$-]+"\s*:[\s[]*$/;

/**
 * The top-level JSON objects in a model's reply that `fits` accepts, in order. Drafts in the model's thinking are
 * left out, and so is anything inside a broken object: a part of an answer must not pass for the whole.
 */
export function extractJson(text: string, fits: (value: unknown) => boolean): unknown[] {
  const marks = new RegExp(`${OBJECT_START}|(?<!\`)</?think(?:ing)?>`, 'g');
  const found: unknown[] = [];
  let beforeThought = 0;
  let sawObject = false;
  let sawBroken = false;
  marks.lastIndex = endOfLeadingThought(text);
  for (let mark = marks.exec(text); mark; mark = marks.exec(text)) {
    if (mark[0] !== '{') {
      // Some chat templates write the opening tag themselves, so the reply has only the closing one.
      if (mark[0].startsWith('</')) found.length = beforeThought;
      else beforeThought = found.length;
      continue;
    }
    const { end, json } = scanObject(text, mark.index);
    const value = json === undefined ? undefined : parseJson(json);
    // A stray quote can make an object seem to close early, even as valid JSON, leaving its members to look top-level.
    const before = text.slice(Math.max(0, mark.index - 80), mark.index);
    const isMember: boolean = sawBroken ? VALUE_FOLLOWS.test(before) : sawObject && NEXT_KEY.test(before);
    if (value === undefined || isMember) sawBroken = true;
    else if (fits(value)) found.push(value);
    sawObject = true;
    marks.lastIndex = end;
  }
  return found;
}

function endOfLeadingThought(text: string): number {
  const tag = LEADING_THOUGHT.exec(text)?.[1];
  if (!tag) return 0;
  const close = text.indexOf(`</${tag}>`);
  return close < 0 ? text.length : close;
}

const ESCAPE = /\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/y;
/** Outside a string, these show that the object was abandoned and the reply has moved on. */
const ABANDONED = /\n[ \t]{0,8}```|<\/think/y;

/** Finds the object's end, and mends the slips that have one reading. `json` is absent when it never closes. */
function scanObject(text: string, start: number): { end: number; json?: string } {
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

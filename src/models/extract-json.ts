import { parseJson } from '../system/parse-json.js';
import { scanObject } from './scan-object.js';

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

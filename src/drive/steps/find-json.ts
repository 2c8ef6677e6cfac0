import { splitReply } from '../../models/index.js';
import { parseJson } from '../../system/index.js';

/** How many `[` are tried as the start of a list that ends a passage. */
const MOST_STARTS = 50;

/**
 * The JSON values in an agent's reply, in order: the whole reply, or what stands in code fences and in prose. Undefined
 * marks one that is broken, so that an example before it is not taken for the answer.
 */
export function findJson(reply: string): unknown[] {
  const whole = parseJson(reply.trim());
  if (whole !== undefined) return [whole];
  const { said } = splitReply(reply, () => false);
  return said.split(/^[ \t]*(?:`{3,}|~{3,})[\w-]*[ \t\r]*$/m).flatMap((passage) => valuesIn(passage.trim()));
}

function valuesIn(passage: string): unknown[] {
  const whole = parseJson(passage);
  if (whole !== undefined) return [whole];
  const starts = passage.endsWith(']') ? [...passage.matchAll(/(?<=^|\n|: )\[/g)].slice(0, MOST_STARTS) : [];
  for (const { index } of starts) {
    const list = parseJson(passage.slice(index));
    if (list !== undefined) return [...objectsIn(passage.slice(0, index)), list];
  }
  return objectsIn(passage);
}

/** An object inside a list is only a part of a value. */
function objectsIn(text: string): unknown[] {
  const { found, rest } = splitReply(text, () => true);
  return /\{\s*"|\[\s*\n\s*[,\]]/.test(rest) ? [...found, undefined] : found;
}

import { estimateTokens } from '../../models/budget.js';
import { plural } from '../../system/words.js';

/** The first of `items` that fit in `room` tokens, one to a line, and a line that counts the rest. */
export function fitLines(items: readonly string[], room: number, noun = 'line'): string {
  let used = 0;
  const cut = items.findIndex((item) => (used += estimateTokens(`${item}\n`)) > room);
  if (cut < 0) return items.join('\n');
  return [...items.slice(0, cut), `[${plural(items.length - cut, `more ${noun}`)} not shown]`].join('\n');
}

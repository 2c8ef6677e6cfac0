const WIDE =
  /[\p{Emoji_Presentation}\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff00-\uff60\uffe0-\uffe6\u{20000}-\u{3fffd}]/u;
const ZERO_WIDTH = /[\p{Mn}\p{Me}\p{Cf}]/u;

/** The columns that plain text takes in a terminal. Joined emoji count as their parts, which errs on the wide side. */
export function columnsOf(text: string): number {
  let columns = 0;
  for (const character of text) columns += characterColumns(character);
  return columns;
}

/** Cuts plain text to at most `width` columns, and shows the cut. */
export function cutToColumns(text: string, width: number): string {
  if (columnsOf(text) <= width) return text;
  let kept = '';
  let columns = 0;
  for (const character of text) {
    columns += characterColumns(character);
    if (columns >= width) break;
    kept += character;
  }
  return `${kept}…`;
}

function characterColumns(character: string): number {
  if (character < '\u0300') return 1;
  // The emoji selector widens the narrow symbol before it.
  if (character === '\ufe0f') return 1;
  return ZERO_WIDTH.test(character) ? 0 : WIDE.test(character) ? 2 : 1;
}

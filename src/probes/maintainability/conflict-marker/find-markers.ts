import { type ChangedFile, type Line, addedLines } from '../../../git/change.js';
import { isCodePath } from '../../../git/file-kinds.js';

const MARKER = /^(?:(?:<{7}|>{7}|\|{7})(?: .*)?|={7}\s*)$/s;
/** A line with more such signs is a banner, or a sentence about markers. */
const LABELLED = /^(?:<{7}|>{7}|\|{7}) [^\s<>|](?!.*[<>|=]{4})/;
/** The edit format of coding assistants borrows the markers. */
const EDIT_BLOCK = /^[<>]{7} (SEARCH|REPLACE|ORIGINAL|UPDATED)\b/;
const STRICT_FORMAT = /\.(ya?ml|json[c5]?|toml|ini|properties|s?css|html?|xml)$|(^|\/)go\.mod$/i;
const HEADING = /^\p{Lu}[\p{L}\d ]{0,30}:?$/u;

export function looksLikeMarker({ text }: Pick<Line, 'text'>): boolean {
  return MARKER.test(text);
}

/** The added lines that are conflict markers. One with no label, such as `=======`, has other uses. */
export function findMarkers(file: ChangedFile): Line[] {
  const { path, after } = file;
  const added = addedLines(file).filter((line) => looksLikeMarker(line) && !EDIT_BLOCK.test(line.text));
  const labelled = added.filter(({ text }) => LABELLED.test(text));
  const first = labelled[0]?.number;
  const hasEditBlocks = after.some((text) => EDIT_BLOCK.test(text));
  const isStrict = (isCodePath(path) || STRICT_FORMAT.test(path)) && !hasEditBlocks;
  const isWhole = ['<', '=', '>'].every((sign) => added.some(({ text }) => text.startsWith(sign)));
  const start = first ?? (isWhole && !hasEditBlocks ? added.find(({ text }) => text.startsWith('<'))?.number : null);
  const end = added.findLast(({ text }) => text.startsWith('>'))?.number ?? 0;
  return added.filter(({ number, text }) => {
    if (LABELLED.test(text) || (start && number >= start && number <= end)) return true;
    return isStrict && text.trim().length === 7 && !isUnderline(after, number);
  });
}

/** In a docstring or a block comment, under a heading or above it. */
function isUnderline(lines: readonly string[], number: number): boolean {
  const [above = '', own, below = '', next] = [-2, -1, 0, 1].map((step) => lines[number + step]);
  return HEADING.test(above) || (HEADING.test(below) && next === own);
}

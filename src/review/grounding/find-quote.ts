export interface QuoteMatch {
  line: number;
  endLine: number;
}

/** `+ 12 |`, `12:`, `L12│`, `src/a.ts:12 |` and the like, as the dossier, the tools or an editor show a line. */
const NUMBER_PREFIX = /^[ \t]*(?:[+>-][ \t]*)?(?:[0-9a-f]{8}[ \t]+|[\w./-]+:)?L?\d+[ \t]*(?:[+-][ \t]*)?[|│:→\t]/gm;
/** What a line starts with when prose is wrapped in a comment, a list or a quotation, or shown in a diff. */
const LEADER = /^\s*(?:\/\/[/!]?|\/\*+|#+|\*+|--|;+|[>+-])(?=\s|$|\w)/;
/** What a line ends with when a string is wrapped. */
const JOINER = /(?<=["'`])\s*[+,]\s*$/;
const ELLIPSIS = /^[ \t]*(?:\/\/|#)[ \t]*(?:\.{3}|…).*$|\[(?:\.{3}|…)\]|\.{3}|…/m;
/** The dossier's own lines, and a remark that a model has added to a line of code. */
const ADDITIONS = /^@@.*$|^## .* \((?:added|modified|deleted|renamed)\b.*\)$|(?<=\S)[ \t]+(?:\/\/|#|<-|←).*$/gm;
/** A quote in parts can be pieced together from almost any text, unless it has some length. */
const SHORTEST_IN_PARTS = 10;
const ENTITIES: Record<string, string> = { lt: '<', gt: '>', amp: '&', quot: '', '#39': '', '#x27': '' };
/** How far apart, in characters, the parts of a quote with an ellipsis may be. */
const LONGEST_GAP = 4000;
/** A longer quote is found by its start. */
export const MAX_QUOTE_CHARACTERS = 4000;

/**
 * Every place where `quote` stands in `lines`. White space, wrapping, quotation marks, escapes, line numbers and
 * an ellipsis are forgiven. Names, numbers and operators have to be right.
 */
export function findQuote(lines: readonly string[], quote: string): QuoteMatch[] {
  return quoteFinder(quote)(lines);
}

/** `findQuote`, for looking in many files. */
export function quoteFinder(quote: string): (lines: readonly string[]) => QuoteMatch[] {
  const readings = readingsOf(quote.slice(0, MAX_QUOTE_CHARACTERS));
  const forms = [false, true].map((unwrap) => {
    const needlesOf = (parts: string[]): string[][] => {
      const needles = parts.map((part) => flatten(part.split('\n'), unwrap).text).filter(Boolean);
      return isTelling(needles.join(''), parts.length) ? [needles] : [];
    };
    const distinct = new Map(readings.flatMap(needlesOf).map((needles) => [needles.join('\n'), needles]));
    return { unwrap, searches: [...distinct.values()] };
  });
  return (lines) => {
    for (const { unwrap, searches } of forms) {
      for (const needles of searches) {
        const places = search(haystackOf(lines, unwrap), needles);
        if (places.length > 0) return places;
      }
    }
    return [];
  };
}

/** Text without what `findQuote` forgives. */
export function squeeze(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/[\s\p{C}␀␤\\"'`‘’“”]/gu, '')
    .replace(/[‐-―−]/g, '-');
}

/** From the most literal to the most forgiving. A reading is the parts that have to follow one another. */
function readingsOf(quote: string): string[][] {
  const unfenced = quote.replace(/^\s*```[\w+-]*\n|\n```\s*$/g, '');
  const unescaped = unfenced
    .replace(/(?<!\\)\\+[nr]/g, '\n')
    .replace(/(?<!\\)\\+t/g, ' ')
    .replace(/\\u([0-9a-f]{4})/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)))
    .replace(/&(lt|gt|amp|quot|#39|#x27);/g, (_, name: string) => ENTITIES[name] ?? '');
  // An escape in the source, such as "\n", can also come back as the character that it stands for.
  const escaped = unfenced.replaceAll('\n', '\\n').replaceAll('\t', '\\t');
  const texts = [unfenced, unescaped].flatMap((text) => {
    const bare = text.replace(NUMBER_PREFIX, '');
    return [text, bare, bare.replace(/^[ \t]*[+-]/gm, ''), ...sidesOfDiff(text), bare.replace(ADDITIONS, '')];
  });
  const whole = [...new Set([...texts, escaped])];
  const cut = whole.map((text) => text.split(ELLIPSIS));
  // Models often quote only the lines that matter, with no sign of what they left out between them.
  const byLine = cut.map((parts) => parts.flatMap((part) => part.split('\n')));
  return [...whole.map((text) => [text]), ...[...cut, ...byLine].filter((parts) => parts.length > 1)];
}

/** A quote that holds both removed and added lines stands in neither version, but each side of it does. */
function sidesOfDiff(text: string): string[] {
  if (!/^[ \t]*-/m.test(text) || !/^[ \t]*\+/m.test(text)) return [];
  return [/^[ \t]*-.*$/gm, /^[ \t]*\+.*$/gm].map((other) =>
    text
      .replace(other, '')
      .replace(NUMBER_PREFIX, '')
      .replace(/^[ \t]*[+-]/gm, ''),
  );
}

function isTelling(needle: string, parts: number): boolean {
  if (parts > 1) return needle.length >= SHORTEST_IN_PARTS;
  return needle.length >= (/[\p{L}\p{N}]/u.test(needle) ? 2 : 4);
}

interface Flat {
  text: string;
  /** Where each line ends in `text`. */
  ends: Uint32Array;
}

/** Each finding whose quote is not where it says has every changed file searched. */
const haystacks = new WeakMap<readonly string[], { plain: Flat; unwrapped?: Flat }>();

function haystackOf(lines: readonly string[], unwrap: boolean): Flat {
  const known = haystacks.get(lines) ?? { plain: flatten(lines, false) };
  haystacks.set(lines, known);
  if (!unwrap) return known.plain;
  if (known.unwrapped) return known.unwrapped;
  const unwrapped = flatten(lines, true);
  return (known.unwrapped = unwrapped.text === known.plain.text ? known.plain : unwrapped);
}

function flatten(lines: readonly string[], unwrap: boolean): Flat {
  const parts = lines.map((line) => squeeze(unwrap ? line.replace(LEADER, '').replace(JOINER, '') : line));
  let size = 0;
  return { text: parts.join(''), ends: Uint32Array.from(parts, (part) => (size += part.length)) };
}

function search({ text, ends }: Flat, [first = '', ...rest]: readonly string[]): QuoteMatch[] {
  const places: QuoteMatch[] = [];
  let line = 0;
  for (let start = text.indexOf(first); start >= 0; start = text.indexOf(first, start + first.length)) {
    const end = endOf(text, start + first.length, rest);
    if (end === null) continue;
    while ((ends[line] ?? Infinity) <= start) line++;
    let last = line;
    while ((ends[last] ?? Infinity) < end) last++;
    // A minified line can hold the quote a million times.
    const previous = places.at(-1);
    if (previous?.line !== line + 1 || previous.endLine !== last + 1)
      places.push({ line: line + 1, endLine: last + 1 });
  }
  return places;
}

function endOf(text: string, from: number, parts: readonly string[]): number | null {
  let end = from;
  for (const part of parts) {
    const gap = text.slice(end, end + LONGEST_GAP + part.length).indexOf(part);
    if (gap < 0) return null;
    end += gap + part.length;
  }
  return end;
}

import { CST, type Document, Lexer, type Node, Parser, isAlias, isCollection, isNode, isPair, isScalar } from 'yaml';
import { clip, mebibytes, plural } from '../../system/index.js';

export const MAX_YAML_DEPTH = 50;
/** These two count every alias as what it stands for. */
export const MAX_YAML_VALUES = 50_000;
export const MAX_YAML_CHARACTERS = 1024 * 1024;

export const QUOTE_IT = 'Put a value that starts with *, !, & or @ in quotes.';
export const TOO_DEEP = `Lists and mappings are nested more than ${MAX_YAML_DEPTH} deep here. Flatten them.`;
const TOO_LARGE =
  `With its aliases written out, the file has more than ${plural(MAX_YAML_VALUES, 'key and value', 'keys and values')} ` +
  `or ${mebibytes(MAX_YAML_CHARACTERS)} of text by here. Shorten it, or repeat less.`;

export interface Slip {
  offset: number;
  message: string;
}

/** The line on which the text is nested too deep, or null. `yaml` recurses, and would run out of stack on it. */
export function lineTooDeep(text: string): number | null {
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(text)) {
    Array.from(parser.next(lexeme));
    const depth = parser.stack.filter(CST.isCollection).length;
    if (depth > MAX_YAML_DEPTH) return text.slice(0, parser.offset).trimEnd().split('\n').length;
  }
  return null;
}

/**
 * Why the document's aliases cannot be written out, or null. `yaml` has a count of its own, but that refuses an anchor
 * which is merely used often, and lets merges of an empty mapping double without end.
 */
export function checkAliases({ contents }: Document): Slip | null {
  const total = { values: 0, characters: 0 };
  /** Null while the anchor's own node is being measured. */
  const anchors = new Map<string, typeof total | null>();
  const at = (node: Node, message: string): Slip => ({ offset: node.range?.[0] ?? 0, message });

  function measure(node: unknown): Slip | null {
    if (isPair(node)) return measure(node.key) ?? measure(node.value);
    if (!isNode(node)) return null;
    const start = { ...total };
    const characters = isScalar(node) && typeof node.value === 'string' ? node.value.length : 0;
    const own = isAlias(node) ? anchors.get(node.source) : { values: 1, characters };
    if (!own) return at(node, badAlias(String(node.toJSON().source), own === null));
    total.values += own.values;
    total.characters += own.characters;
    if (total.values > MAX_YAML_VALUES || total.characters > MAX_YAML_CHARACTERS) return at(node, TOO_LARGE);
    if (node.anchor) anchors.set(node.anchor, null);
    const items: unknown[] = isCollection(node) ? node.items : [];
    const slip = items.reduce<Slip | null>((first, item) => first ?? measure(item), null);
    const size = { values: total.values - start.values, characters: total.characters - start.characters };
    if (node.anchor && !anchors.get(node.anchor)) anchors.set(node.anchor, size);
    return slip;
  }
  return measure(contents);
}

function badAlias(source: string, isInsideItself: boolean): string {
  const name = `*${clip(source, 60)}`;
  if (isInsideItself) return `The alias ${name} is inside what it stands for, so it never ends. Write the values out.`;
  // An unquoted `*.md` is an alias to YAML, and no syntax error.
  return `YAML reads ${name} as an alias, and no anchor has that name. ${QUOTE_IT}`;
}

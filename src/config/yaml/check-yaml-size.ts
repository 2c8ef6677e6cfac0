import { CST, type Document, Lexer, type Node, Parser, isAlias, isCollection, isNode, isPair, isScalar } from 'yaml';
import { clip, mebibytes, plural } from '../../system/index.js';

export const MAX_YAML_DEPTH = 50;
/** `yaml` takes time in proportion to the square of their number. */
export const MAX_YAML_ALIASES = 1000;
/** These two count every alias as what it stands for. */
export const MAX_YAML_VALUES = 50_000;
export const MAX_YAML_CHARACTERS = 1024 * 1024;

export const QUOTE_IT = 'Put a value that starts with *, !, & or @ in quotes.';
export const TOO_DEEP = `Lists and mappings are nested more than ${MAX_YAML_DEPTH} deep here. Flatten them.`;
const TOO_LARGE =
  `With its aliases written out, the file has more than ${plural(MAX_YAML_VALUES, 'key and value', 'keys and values')} ` +
  `or ${mebibytes(MAX_YAML_CHARACTERS)} of text by here. Shorten it, or repeat less.`;
const TOO_MANY_ALIASES = `The file has more than ${plural(MAX_YAML_ALIASES, 'alias', 'aliases')}. Write some out.`;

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
 * Why the document's aliases cannot be written out. `yaml` has a count of its own, but that refuses an anchor
 * which is merely used often, and lets merges of an empty mapping double without end.
 */
export function checkAliases({ contents }: Document): Slip[] {
  const slips: Slip[] = [];
  const total = { values: 0, characters: 0, aliases: 0 };
  /** Null while the anchor's own node is being measured. */
  const anchors = new Map<string, { values: number; characters: number } | null>();
  const report = (node: Node, message: string): unknown => slips.push({ offset: node.range?.[0] ?? 0, message });
  const limitPassed = (): string | null => {
    if (total.values > MAX_YAML_VALUES || total.characters > MAX_YAML_CHARACTERS) return TOO_LARGE;
    return total.aliases > MAX_YAML_ALIASES ? TOO_MANY_ALIASES : null;
  };

  function measure(node: unknown): void {
    if (isPair(node)) return [node.key, node.value].forEach(measure);
    if (!isNode(node) || limitPassed()) return;
    const start = { ...total };
    const characters = isScalar(node) && typeof node.value === 'string' ? node.value.length : 0;
    const own = isAlias(node) ? anchors.get(node.source) : { values: 1, characters };
    if (isAlias(node) && !own) report(node, badAlias(node.source, own === null));
    total.values += own?.values ?? 1;
    total.characters += own?.characters ?? 0;
    total.aliases += Number(isAlias(node));
    const passed = limitPassed();
    if (passed) report(node, passed);
    if (node.anchor) anchors.set(node.anchor, null);
    if (isCollection(node)) node.items.forEach(measure);
    const size = { values: total.values - start.values, characters: total.characters - start.characters };
    if (node.anchor && !anchors.get(node.anchor)) anchors.set(node.anchor, size);
  }
  measure(contents);
  return slips;
}

function badAlias(source: string, isInsideItself: boolean): string {
  const name = `*${clip(source, 60)}`;
  if (isInsideItself) return `The alias ${name} is inside what it stands for, so it never ends. Write the values out.`;
  // An unquoted `*.md` is an alias to YAML, and no syntax error.
  return `YAML reads ${name} as an alias, and no anchor has that name. ${QUOTE_IT}`;
}

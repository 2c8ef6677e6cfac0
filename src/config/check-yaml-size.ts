import {
  type Alias,
  type Document,
  Lexer,
  type Node,
  Parser,
  isAlias,
  isCollection,
  isNode,
  isPair,
  isScalar,
} from 'yaml';
import { clip, mebibytes, plural } from '../system/words.js';

export const MAX_YAML_DEPTH = 50;
export const MAX_YAML_ALIASES = 1000;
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

interface Size {
  values: number;
  characters: number;
  depth: number;
}

/**
 * The line on which the text is nested far past the limit, or null. Building a document recurses, and V8 ends the
 * process if it compiles a pattern with no stack left, so this is asked first.
 */
export function lineFarTooDeep(text: string): number | null {
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(text)) {
    Array.from(parser.next(lexeme));
    if (parser.stack.length > 2 * MAX_YAML_DEPTH) return text.slice(0, parser.offset).trimEnd().split('\n').length;
  }
  return null;
}

/** Why the document cannot be expanded: an alias to nothing or to itself, or a limit. It expands nothing to find out. */
export function checkYamlSize({ contents }: Document): Slip[] {
  const slips: Slip[] = [];
  const anchors = new Map<string, Size | 'open'>();
  const total = { values: 0, characters: 0, aliases: 0 };
  let isOver = false;
  const report = (node: Node, message: string): void => void slips.push({ offset: node.range?.[0] ?? 0, message });

  function follow(alias: Alias): Size {
    const size = anchors.get(alias.source);
    if (typeof size === 'object') return size;
    const name = `*${clip(alias.source, 60)}`;
    // An unquoted `*.md` is an alias to YAML, and no syntax error.
    if (size === undefined) report(alias, `YAML reads ${name} as an alias, and no anchor has that name. ${QUOTE_IT}`);
    else report(alias, `The alias ${name} is inside what it stands for, so it never ends. Write the values out.`);
    return { values: 1, characters: 0, depth: 0 };
  }

  function limitPassed(depth: number): string | null {
    if (depth > MAX_YAML_DEPTH) return TOO_DEEP;
    if (total.values > MAX_YAML_VALUES || total.characters > MAX_YAML_CHARACTERS) return TOO_LARGE;
    const isFew = total.aliases <= MAX_YAML_ALIASES;
    return isFew ? null : `The file has more than ${plural(MAX_YAML_ALIASES, 'alias', 'aliases')}. Write some out.`;
  }

  /** Adds a node to the total, and returns how deep it goes. */
  function walk(node: unknown, above: number): number {
    if (isPair(node)) return Math.max(walk(node.key, above), walk(node.value, above));
    if (isOver || !isNode(node)) return 0;
    const start = { ...total };
    const characters = isScalar(node) && typeof node.value === 'string' ? node.value.length : 0;
    const own = isAlias(node) ? follow(node) : { values: 1, characters, depth: Number(isCollection(node)) };
    total.values += own.values;
    total.characters += own.characters;
    total.aliases += Number(isAlias(node));
    const passed = limitPassed(above + own.depth);
    if (passed !== null) report(node, passed);
    isOver = passed !== null;

    if (node.anchor) anchors.set(node.anchor, 'open');
    const items: unknown[] = isCollection(node) ? node.items : [];
    const depth = own.depth + items.reduce<number>((most, item) => Math.max(most, walk(item, above + 1)), 0);
    const size = { values: total.values - start.values, characters: total.characters - start.characters, depth };
    // A later anchor of the same name, inside this node, is the one that counts from there on.
    if (node.anchor && anchors.get(node.anchor) === 'open') anchors.set(node.anchor, size);
    return depth;
  }

  walk(contents, 0);
  return slips;
}

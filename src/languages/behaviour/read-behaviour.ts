import type { Node } from 'web-tree-sitter';
import { clip } from '../../system/index.js';
import { languageOf } from '../all-languages.js';
import type { Language } from '../language.js';
import { COMMENTS, endLineOf, fieldText, lineOf, spanOf } from '../syntax/nodes.js';
import { checkTime, withTree } from '../syntax/parse.js';
import type { BehaviourRules, Binding } from './behaviour-rules.js';
import { type Break, findBreaks } from './find-breaks.js';
import { holdsMessage, isExempt, isInert, isSentence, namesPlatform } from './is-inert.js';

/** A word of code, in a form that survives reformatting. `declared` and `parameter` are names where they are bound. */
export interface Token {
  kind: 'declared' | 'parameter' | 'name' | 'member' | 'literal' | 'word' | 'bracket';
  text: string;
}

/** A function that is in no other, or a statement outside functions. */
export interface Definition {
  name: string | null;
  line: number;
  endLine: number;
}

export interface FunctionDefinition extends Definition {
  name: string;
  /** The class or type that it belongs to. */
  owner: string;
  /** The last line of its signature. */
  bodyLine: number;
  /** The line after which a statement can be put first in its body. */
  opensAt: number | null;
  parameters: string[];
  /** Its parameters and result as written, without white space. */
  signature: string;
  /** Whether it is too plain for a test of its own, or is for another platform. */
  isTrivial: boolean;
}

/** A file's code without what is inert: types, imports, comments, logging, messages, and code for other platforms. */
export interface Behaviour {
  rules: BehaviourRules;
  /** For each line, from index 0. */
  tokens: Token[][];
  /** The same for what is inert, comments aside. */
  inert: Token[][];
  /** Every name, inert or not. */
  names: Token[][];
  functions: FunctionDefinition[];
  statements: Definition[];
  bindings: Binding[];
  breaks: Break[];
  /** Those in functions that have no name, and are in none that has. */
  unnamedBreaks: Break[];
}

const MOST_DEPTH = 200;
const COMMON_RULES: BehaviourRules = { inert: {} };
const STRING = /^(?!concatenated)(\w+_)?string(_literal)?$|^(heredoc_body|regex|char_literal|rune_literal)$/;
const NAME = /identifier$|^(variable_name|name|constant|shorthand_property_identifier_pattern)$/;
const MEMBER_FIELD = /^(attribute|property|field|key)$/;
const SILENT = /^([,;:.]|=>|->|::|:?=|const|let|var|mut|pub|export|function|pass|else|\\\n?)$/;
const HOLDER =
  /^(module|program|source_file|translation_unit|compilation_unit|class_body|declaration_list|const_declaration|var_spec_list)$/;
const STATEMENT = /(statement|declaration|definition|_item|_clause|_arm|_case)$/;
const ASSIGNED = /^(?:[a-z]+(?:\(\w+\))? )*([\w$.]+)(?: ?:[^=\n]+| [\w.*[\]]+)? ?=(?!=)/;

/** Null if the language has no grammar, the file was not parsed, or it is built only elsewhere. */
export async function readBehaviour(path: string, lines: readonly string[]): Promise<Behaviour | null> {
  const language = languageOf(path, lines);
  const rules = language?.behaviour ?? COMMON_RULES;
  if (!language || rules.isElsewhere?.(path, lines)) return null;
  return withTree(language, lines, (root) => {
    const found: Behaviour = {
      rules,
      tokens: lines.map(() => []),
      inert: lines.map(() => []),
      names: lines.map(() => []),
      functions: [],
      statements: [],
      bindings: rules.bindings?.(root) ?? [],
      breaks: [],
      unnamedBreaks: [],
    };
    const start: Place = { depth: 0, owner: '', within: null, isInert: false, message: null, binds: null };
    visit(root, null, start, { language, lines, found });
    return found;
  });
}

interface Walk {
  language: Language;
  lines: readonly string[];
  found: Behaviour;
}

/** What a node's ancestors say about it. */
interface Place {
  depth: number;
  owner: string;
  within: FunctionDefinition | null;
  isInFunction?: boolean;
  isInert: boolean;
  /** In the `arguments` of what makes a message, only numbers count. Elsewhere in it, all but strings do. */
  message: 'holder' | 'arguments' | null;
  /** What a name here is, if it is being bound. */
  binds: 'declared' | 'parameter' | null;
}

function visit(node: Node, field: string | null, outer: Place, walk: Walk): void {
  checkTime(node);
  const { type, children } = node;
  if (COMMENTS.includes(type)) return;
  const place = node.isNamed ? enter(node, outer, walk) : outer;
  if (node.isNamed && STRING.test(type)) return visitString(node, place, walk);
  if (children.length === 0) return addLeaf(node, field, place, walk);
  if (place.depth > MOST_DEPTH) return;
  const holdsStatements = !place.within && (HOLDER.test(type) || (type === 'block' && field === 'body'));
  const kept = walk.found.rules.unwrap?.[type]?.(node);
  if (kept) return visit(kept, field, place, walk);
  for (const [i, child] of children.entries()) {
    if (holdsStatements && child.isNamed) {
      walk.found.statements.push({ name: ASSIGNED.exec(child.text.slice(0, 200))?.[1] ?? null, ...spanOf(child) });
    }
    const childField = node.fieldNameForChild(i);
    visit(child, childField, { ...place, binds: bindingOf(type, childField, place.binds) }, walk);
  }
}

function enter(node: Node, outer: Place, { language, lines, found }: Walk): Place {
  const { type } = node;
  const place = { ...outer, depth: outer.depth + 1 };
  place.isInert ||= isInert(node, found.rules) || (STATEMENT.test(type) && isExempt(node, lines));
  if (place.isInert) return place;
  const readName = language.functions[type];
  if (readName) place.message = null;
  else if (outer.message === null) place.message = holdsMessage(node) ? 'holder' : null;
  else if (/^(arguments|argument_list|token_tree)$/.test(type)) place.message = 'arguments';
  const name = outer.within ? null : readName?.(node);
  if (name) {
    place.within = functionOf(node, name, outer.owner, found.rules);
    found.functions.push(place.within);
  } else if (!outer.within && /^(abstract_)?class|^(impl|trait|mod)_item$/.test(type) && type !== 'class_body') {
    place.owner = ['trait', 'type', 'name'].flatMap((field) => fieldText(node, field) ?? []).join(' ');
  }
  const { spelling } = found.rules;
  place.isInFunction ||= readName !== undefined;
  if (spelling && place.isInFunction && !place.message)
    found[place.within ? 'breaks' : 'unnamedBreaks'].push(...findBreaks(node, lines, spelling));
  return place;
}

function functionOf(node: Node, name: string, owner: string, { trivia }: BehaviourRules): FunctionDefinition {
  const last = ['return_type', 'result', 'parameters'].map((field) => node.childForFieldName(field)).find(Boolean);
  const body = node.childForFieldName('body');
  const signature = ['parameters', 'return_type', 'result'].map((field) => fieldText(node, field) ?? '').join('');
  return {
    name: clip(name.replace(/\s+/g, ' '), 100),
    owner: /(\w+)(\[.*\])?\)$/.exec(fieldText(node, 'receiver') ?? '')?.[1] ?? owner,
    ...spanOf(node.parent?.type === 'decorated_definition' ? node.parent : node),
    bodyLine: last ? endLineOf(last) : lineOf(node),
    opensAt: body && /^\{\s*\n/.test(body.text) ? lineOf(body) : null,
    parameters: [],
    signature: signature.replace(/\s+|,\s*(?=\))/g, ''),
    isTrivial: namesPlatform(name) || (trivia?.test(name) ?? false),
  };
}

function bindingOf(parent: string, field: string | null, outer: Place['binds']): Place['binds'] {
  if (field !== null && /^(value|right|type|body|default)$/.test(field)) {
    return parent === 'pair_pattern' ? outer : null;
  }
  if (/^(formal_|closure_|lambda_)?parameter(s|_list)$/.test(parent) || field === 'parameter') return 'parameter';
  if (/pattern|parameter|^expression_list$/.test(parent)) return parent === 'as_pattern_target' ? 'declared' : outer;
  if (field === 'pattern' || field === 'parameter') return 'declared';
  if (field === 'left')
    return /^(assignment|short_var_declaration|range_clause|for_\w+)$/.test(parent) ? 'declared' : null;
  const declares = /declarat|definition|_spec$|_item$|^named_expression$|^variable_assignment$/.test(parent);
  return field === 'name' && declares ? 'declared' : null;
}

function addLeaf(node: Node, field: string | null, place: Place, { found }: Walk): void {
  const { type, text, startPosition } = node;
  const isName = node.isNamed && NAME.test(type);
  const isMember = MEMBER_FIELD.test(field ?? '') || (field === 'name' && place.binds === null);
  const other = /^[()[\]{}]$/.test(text) ? 'bracket' : node.isNamed ? 'literal' : 'word';
  const kind = isName ? (place.binds ?? (isMember ? 'member' : 'name')) : other;
  if (isName) found.names[startPosition.row]?.push({ kind, text });
  const { within } = place;
  if (kind === 'parameter' && within && startPosition.row < within.bodyLine) within.parameters.push(text);
  const { synonyms = {} } = found.rules;
  const word = Object.hasOwn(synonyms, text) ? synonyms[text] : text.trim();
  const counts = !place.isInert && (place.message !== 'arguments' || kind === 'bracket' || /^\d/.test(text));
  if (word && !SILENT.test(word)) found[counts ? 'tokens' : 'inert'][startPosition.row]?.push({ kind, text: word });
}

/** Its text is a token for each line, whatever the quotes. What it interpolates is code. */
function visitString(node: Node, outer: Place, walk: Walk): void {
  const { text: written, startIndex, startPosition } = node;
  const place = { ...outer, isInert: outer.isInert || outer.message !== null || isSentence(written) };
  let text = written;
  for (const part of node.namedChildren.filter(({ type }) => /interpolation|substitution/.test(type)).toReversed()) {
    visit(part, null, place, walk);
    const breaks = part.text.replace(/[^\n]/g, '');
    text = text.slice(0, part.startIndex - startIndex) + breaks + text.slice(part.endIndex - startIndex);
  }
  const content = text.replace(/^[a-z]{0,2}#*("""|'''|["'`])([^]*)\1#*$/i, '$2').replace(/\\(["'`])/g, '$1');
  const lines = content.split('\n');
  for (const [i, line] of lines.entries()) {
    const kept = lines.length > 1 ? line.trim() : line;
    if (kept !== '' || lines.length === 1) {
      walk.found[place.isInert ? 'inert' : 'tokens'][startPosition.row + i]?.push({
        kind: 'literal',
        text: `"${kept}"`,
      });
    }
  }
}

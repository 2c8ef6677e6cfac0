import {
  type Document,
  LineCounter,
  type YAMLError,
  isMap,
  isNode,
  isScalar,
  isSeq,
  parseAllDocuments,
  visit,
} from 'yaml';
import { clip } from '../../system/index.js';
import { type Checked, MAX_SOURCE_BYTES, type Problem, type Source, TOO_LONG, refused } from '../source.js';
import { QUOTE_IT, type Slip, TOO_DEEP, checkAliases, lineTooDeep } from './check-yaml-size.js';
import { type Field, VERSION, splitIssue } from './fields.js';

/** What to say in place of the parser's words, which are about its own API or give no cure. */
const SYNTAX: Partial<Record<YAMLError['code'], string>> = {
  DUPLICATE_KEY: 'This key is set twice. Keep one.',
  TAB_AS_INDENT: 'YAML cannot be indented with tabs. Use spaces.',
  TAG_RESOLVE_FAILED: `YAML reads this as a tag. ${QUOTE_IT}`,
  BAD_ALIAS: `YAML reads this as an alias. ${QUOTE_IT}`,
  NON_STRING_KEY: 'YAML reads this as a mapping or list used as a key. Put a value that starts with { or [ in quotes.',
  BLOCK_AS_IMPLICIT_KEY: 'This is not valid YAML. Check the indentation, and put text that holds ": " in quotes.',
};

export interface YamlDocument {
  data: unknown;
  /** A problem on the line of `path`, or on the line where its value holds the text `near`. */
  problemAt: (path: readonly PropertyKey[], message: string, near?: string) => Problem;
}

/** Reads one YAML document through a schema, and places every problem on its line. */
export function parseYaml<Value>(source: Source, schema: Field<Value>): Checked<Value> {
  const { value: document, problems } = readYaml(source);
  if (document === null) return { value: null, problems };
  const checked = checkYaml(document, schema);
  return { value: problems.length === 0 ? checked.value : null, problems: [...problems, ...checked.problems] };
}

export function checkYaml<Value>({ data, problemAt }: YamlDocument, schema: Field<Value>): Checked<Value> {
  const result = schema.safeParse(data);
  const issues = result.error?.issues.flatMap(splitIssue) ?? [];
  return { value: result.data ?? null, problems: issues.map(({ path, message }) => problemAt(path, message)) };
}

/** Reads one YAML document, with no schema. A key that is set twice is a problem that leaves the document readable. */
export function readYaml({ file, text }: Source): { value: YamlDocument | null; problems: Problem[] } {
  if (text.length > MAX_SOURCE_BYTES) return refused(file, null, TOO_LONG);
  const deepLine = lineTooDeep(text);
  if (deepLine !== null) return refused(file, deepLine, TOO_DEEP);
  const lineCounter = new LineCounter();
  const end = text.trimEnd().length;
  const lineAt = (offset: number): number => lineCounter.linePos(Math.min(offset, end)).line || 1;
  const lines = text.split('\n');
  const place = ({ offset, message }: Slip): Problem => {
    const line = lineAt(offset);
    return { file, line, message: pastedCause(lines[line - 1] ?? '') ?? message };
  };
  // Scalars stay text, for the schema to read: as numbers, the ids 00123456 and 1e345678 would be lost.
  const options = { schema: 'failsafe', customTags: ['null' as const], merge: true, stringKeys: true };
  const documents = parseAllDocuments(text, { ...options, lineCounter, prettyErrors: false, logLevel: 'silent' });

  const errors = documents.flatMap((document) => [...document.errors, ...document.warnings]);
  const first = errors.filter(({ code }) => code !== 'DUPLICATE_KEY').sort((a, b) => a.pos[0] - b.pos[0])[0];
  // After one slip the parser may stumble on every line, so its own words are worth showing only for the first.
  const telling = errors.filter((error) => error.code in SYNTAX || error === first);
  const slips = telling.map(({ code, message, pos }) => ({
    offset: pos[0],
    message: SYNTAX[code] ?? `This is not valid YAML: ${clip(message, 200)}.`,
  }));
  const [document, second] = documents.filter(({ contents }) => !isScalar(contents) || contents.value !== null);
  if (second) slips.push({ offset: second.range[0], message: 'A second YAML document starts here. Keep one.' });
  // After any other syntax error the tree is a guess, and what the schema said of it would mislead.
  const isSound = first === undefined;
  const badAliases = document && isSound ? checkAliases(document) : [];
  const misread = document && isSound && badAliases.length === 0 ? pastedValues(document) : badAliases;
  if (!isSound || misread.length > 0) {
    const firstOfLine = new Map(
      [...slips, ...misread]
        .map(place)
        .reverse()
        .map((problem) => [problem.line, problem]),
    );
    return { value: null, problems: [...firstOfLine.values()] };
  }

  let data: unknown;
  try {
    data = document?.toJS({ maxAliasCount: -1 }) ?? null;
  } catch {
    return refused(file, null, 'A "<<" key is given something that is not a mapping. Give it the alias of one.');
  }
  const written = Number(document?.get('version'));
  if (Number.isInteger(written) && written > VERSION) {
    const message = `This file is version ${written}, and this review-swarm reads version ${VERSION}. Upgrade review-swarm.`;
    return refused(file, lineAt(locate(document?.contents, ['version'])), message);
  }

  const problemAt: YamlDocument['problemAt'] = (path, message, near) => {
    const name = clip(path.filter((key) => typeof key === 'string').join('.'), 100);
    const offset = (near && within(document?.getIn(path, true), text, near)) || locate(document?.contents, path);
    return place({ offset, message: name ? `${name}: ${message}` : message });
  };
  return { value: { data, problemAt }, problems: slips.map(place) };
}

function within(node: unknown, text: string, near: string): number | undefined {
  if (!isNode(node) || !node.range) return undefined;
  const found = text.slice(node.range[0], node.range[1]).indexOf(near);
  return found < 0 ? undefined : node.range[0] + found;
}

/** Where the deepest part of `path` that is written out starts. */
function locate(node: unknown, [key, ...rest]: readonly PropertyKey[], offset = startOf(node) ?? 0): number {
  if (isSeq(node) && typeof key === 'number') return locate(node.items[key], rest, startOf(node.items[key]) ?? offset);
  // One item that stands for a list has no index in the file.
  if (typeof key === 'number') return locate(node, rest, offset);
  const pair = isMap(node) ? node.items.findLast((item) => isScalar(item.key) && item.key.value === key) : undefined;
  return pair ? locate(pair.value, rest, startOf(pair.key) ?? offset) : offset;
}

function startOf(node: unknown): number | undefined {
  return isNode(node) ? node.range?.[0] : undefined;
}

// What copying from a web page, or typing in another script, leaves in YAML. It is hard to see.
const ODD_SPACE = String.raw`([\u00A0\u2000-\u200B\u202F\u3000\uFEFF])`;
const IN_LINE = new RegExp(String.raw`(?:^[ -]*|:)${ODD_SPACE}`);
/** Such a space after `-` or `key:`, or before `#`, turns a list, a mapping or a comment into valid text. */
const IN_VALUE = new RegExp(String.raw`^(?:-|[\w/.-]+:)${ODD_SPACE}|${ODD_SPACE}# `);

/** The likely cause of any problem on this line. */
function pastedCause(line: string): string | undefined {
  if (line.startsWith('```')) return 'This is a Markdown code fence. Remove it.';
  if (/^[ -]*[\w/.-]+：/.test(line)) return 'This line has a full-width colon (U+FF1A). Type ":" and a space.';
  const odd = /[^\P{Cc}\t\r]/u.exec(line)?.[0];
  if (odd) return `This line has a control character (${codePoint(odd)}), as text from a terminal does. Retype it.`;
  const space = IN_LINE.exec(line)?.[1];
  return space && oddSpace(space);
}

/** The slips that YAML itself takes for text. */
function pastedValues(document: Document): Slip[] {
  const slips: Slip[] = [];
  visit(document, {
    Scalar(_, { type, value, range }) {
      const found = type === 'PLAIN' && typeof value === 'string' ? IN_VALUE.exec(value) : null;
      const space = found?.[1] ?? found?.[2];
      if (space) slips.push({ offset: range?.[0] ?? 0, message: oddSpace(space) });
    },
  });
  return slips;
}

function oddSpace(space: string): string {
  const name = space === '\u00A0' ? 'a no-break space' : 'a special space';
  return `This line has ${name} (${codePoint(space)}) where YAML needs a plain one. Retype its spaces.`;
}

function codePoint(character: string): string {
  return `U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`;
}

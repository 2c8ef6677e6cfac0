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
import { clip } from '../system/words.js';
import { type Field, VERSION, splitIssue } from './fields.js';
import { type Checked, type Problem, type Source, refused } from './source.js';

const MAX_ALIASES = 100;
const QUOTE_IT = 'Put a value that starts with *, !, & or @ in quotes.';

/** What to say in place of the parser's words, which are about its own API or give no cure. */
const SYNTAX: Partial<Record<YAMLError['code'], string>> = {
  DUPLICATE_KEY: 'This key is set twice. Keep one.',
  TAB_AS_INDENT: 'YAML cannot be indented with tabs. Use spaces.',
  TAG_RESOLVE_FAILED: `YAML reads this as a tag. ${QUOTE_IT}`,
  BAD_ALIAS: `YAML reads this as an alias. ${QUOTE_IT}`,
  NON_STRING_KEY: 'YAML reads this as a mapping or list used as a key. Put a value that starts with { or [ in quotes.',
  BLOCK_AS_IMPLICIT_KEY: 'This is not valid YAML. Check the indentation, and put text that holds ": " in quotes.',
};

/** What copying from a web page leaves on a line. It is the cause of any problem there, and hard to see. */
const PASTED: readonly [sign: RegExp, message: string][] = [
  [/^```/, 'This is a Markdown code fence. Remove it.'],
  [/^[ -]*\u00A0|:\u00A0/, 'This line has a no-break space (U+00A0) where YAML needs a plain one. Retype its spaces.'],
];

interface Slip {
  offset: number;
  message: string;
}

export interface YamlDocument {
  data: unknown;
  /** A problem on the line of `path`, or on the line where its value holds the text `near`. */
  problemAt(path: readonly PropertyKey[], message: string, near?: string): Problem;
}

/** Reads one YAML document through a schema, and places every problem on its line. */
export function parseYaml<Value>(source: Source, schema: Field<Value>): Checked<Value> {
  const { value: document, problems } = readYaml(source);
  if (document === null) return { value: null, problems };
  const result = schema.safeParse(document.data);
  for (const { path, message } of result.error?.issues.flatMap(splitIssue) ?? []) {
    problems.push(document.problemAt(path, message));
  }
  return { value: result.success && problems.length === 0 ? result.data : null, problems };
}

/** Reads one YAML document, with no schema. A key that is set twice is a problem that leaves the document readable. */
export function readYaml({ file, text }: Source): { value: YamlDocument | null; problems: Problem[] } {
  const lineCounter = new LineCounter();
  const lineAt = (offset: number): number => lineCounter.linePos(Math.min(offset, text.trimEnd().length)).line || 1;
  const lines = text.split('\n');
  const place = ({ offset, message }: Slip): Problem => {
    const line = lineAt(offset);
    return { file, line, message: PASTED.find(([sign]) => sign.test(lines[line - 1] ?? ''))?.[1] ?? message };
  };
  // Scalars stay text, for the schema to read: as numbers, the ids 00123456 and 1e345678 would be lost.
  const options = { schema: 'failsafe', customTags: ['null' as const], merge: true, stringKeys: true };
  const documents = parseAllDocuments(text, { ...options, lineCounter, prettyErrors: false, logLevel: 'silent' });

  const errors = documents.flatMap((document) => [...document.errors, ...document.warnings]);
  const slips = errors.map(({ code, message, pos }) => ({
    offset: pos[0],
    message: SYNTAX[code] ?? `This is not valid YAML: ${clip(message, 200)}.`,
  }));
  const [document, second] = documents.filter(({ contents }) => !isScalar(contents) || contents.value !== null);
  if (second) slips.push({ offset: second.range[0], message: 'A second YAML document starts here. Keep one.' });
  const dangling = document && errors.length === 0 ? danglingAliases(document) : [];
  // After any other syntax error the tree is a guess, and what the schema said of it would mislead.
  if (dangling.length > 0 || errors.some(({ code }) => code !== 'DUPLICATE_KEY')) {
    const firstOfLine = new Map(
      [...slips, ...dangling]
        .map(place)
        .reverse()
        .map((problem) => [problem.line, problem]),
    );
    return { value: null, problems: [...firstOfLine.values()] };
  }

  let data: unknown;
  try {
    data = document?.toJS({ maxAliasCount: MAX_ALIASES }) ?? null;
  } catch {
    return refused(
      file,
      null,
      `Its aliases or "<<" keys cannot be expanded (at most ${MAX_ALIASES}). Write the values out.`,
    );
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

/** An unquoted `*.md` is an alias to YAML, and no syntax error. */
function danglingAliases(document: Document): Slip[] {
  const anchors = new Set<string | undefined>();
  const slips: Slip[] = [];
  visit(document, {
    Value: (_, { anchor }) => void anchors.add(anchor),
    Alias: (_, { source, range }) => {
      const message = `YAML reads *${clip(source, 60)} as an alias, and no anchor has that name. ${QUOTE_IT}`;
      if (!anchors.has(source)) slips.push({ offset: range?.[0] ?? 0, message });
    },
  });
  return slips;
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

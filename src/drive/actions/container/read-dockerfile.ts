import { DockerfileParser, type Instruction, JSONInstruction, ModifiableInstruction, Onbuild } from 'dockerfile-ast';

/** Something outside the build's context that a Dockerfile reaches for. */
export interface OutsideReference {
  line: number;
  /** `base` is a FROM; `image` is any other use of an image; `option` is a flag that loosens the build's limits. */
  kind: 'base' | 'image' | 'remote' | 'platform' | 'option';
  written: string;
  /** Null if it cannot be told. */
  value: string | null;
}

interface DockerfileFacts {
  references: OutsideReference[];
  /** Each ARG and ENV as `NAME=value`, and each RUN's text. */
  settings: string[];
}

/** A variable that is null has a value that cannot be known from the Dockerfile. */
type DockerfileVariables = ReadonlyMap<string, string | null>;

interface Statement {
  line: number;
  keyword: string;
  flags: { name: string; value: string }[];
  words: string[];
  /** Of ARG and ENV. */
  assignments: [name: string, value: string | null][];
}

const SYNTAX = /^\s*(?:#|\/\/)\s*syntax\s*=\s*(\S+)/i;
const HARMLESS_FLAG =
  /^(chown|chmod|link|parents|exclude|checksum|keep-git-dir|unpack)=|^network=(none|default)$|^platform=\$\{?(BUILD|TARGET)PLATFORM\}?$/;

export function readDockerfile(text: string, buildArgs: Readonly<Record<string, string>>): DockerfileFacts {
  const { references, settings } = interpret(statementsOf(text), buildArgs);
  // An engine that knows no here-documents takes their lines for instructions, so that reading is checked too.
  const plain = statementsOf(text.replaceAll('<<', '  ')).filter(
    ({ keyword, words }) => keyword !== 'FROM' || words.length === 1 || /^as$/i.test(words[1] ?? ''),
  );
  const further = text.includes('<<') ? interpret(plain, buildArgs).references : [];
  const frontEnds = text.split('\n').flatMap((content, i): OutsideReference[] => {
    const [, name] = SYNTAX.exec(content) ?? [];
    return name ? [{ line: i + 1, kind: 'image', written: name, value: name }] : [];
  });
  const unique = new Map(
    [...frontEnds, ...references, ...further].map((reference) => [JSON.stringify(reference), reference]),
  );
  return { references: [...unique.values()].sort((a, b) => a.line - b.line), settings };
}

function statementsOf(text: string): Statement[] {
  return DockerfileParser.parse(text)
    .getInstructions()
    .map((outer) => {
      const inner = outer instanceof Onbuild ? (outer.getTriggerInstruction() ?? outer) : outer;
      const flags = inner instanceof ModifiableInstruction ? inner.getFlags() : [];
      // What ONBUILD sets, and the stages that it can name, belong to a later build.
      const keyword = inner !== outer && !/^(ADD|COPY|RUN)$/.test(inner.getKeyword()) ? 'ONBUILD' : inner.getKeyword();
      const words = wordsOf(inner);
      return {
        line: outer.getRange().start.line + 1,
        keyword,
        flags: flags.map((flag) => ({ name: flag.getName().toLowerCase(), value: flag.getValue() ?? '' })),
        words,
        assignments: /^(ARG|ENV)$/.test(keyword) ? assignmentsIn(keyword, words.join(' ')) : [],
      };
    });
}

function wordsOf(instruction: Instruction): string[] {
  const listed = instruction instanceof JSONInstruction && instruction.getClosingBracket();
  return (listed ? instruction.getJSONStrings() : instruction.getArguments()).map((word) => word.getValue());
}

function assignmentsIn(keyword: string, text: string): Statement['assignments'] {
  const spaced = keyword === 'ENV' && /^([^\s=]+)\s+(.*)$/.exec(text);
  const pairs = spaced ? [spaced] : [...text.matchAll(/([^\s=]+)(?:=((?:\\.|"(?:\\.|[^"\\])*"|'[^']*'|\S)*))?/g)];
  return pairs.map(([, name = '', value = null]) => [name, value]);
}

function interpret(statements: readonly Statement[], buildArgs: Readonly<Record<string, string>>): DockerfileFacts {
  const facts: DockerfileFacts = { references: [], settings: [] };
  const globals = new Map<string, string | null>();
  const fromEnv = new Set<string>();
  const stages: string[] = [];
  let scope = globals;
  for (const statement of statements) {
    const { keyword, words } = statement;
    facts.references.push(...referencesOf(statement, keyword === 'FROM' ? globals : scope, stages));
    if (keyword === 'RUN') facts.settings.push(words.join(' '));
    if (keyword === 'FROM') {
      stages.push(words[2] ?? '');
      scope = new Map();
    }
    facts.settings.push(...assign(statement, scope, { buildArgs, globals, fromEnv }));
  }
  return facts;
}

/** What decides an ARG's value, besides its own stage. */
interface ArgSources {
  buildArgs: Readonly<Record<string, string>>;
  globals: DockerfileVariables;
  /** The names that an ENV has set so far. */
  fromEnv: Set<string>;
}

/** Carries out an ARG or ENV on `scope`, and gives its settings. */
function assign(
  { keyword, assignments }: Statement,
  scope: Map<string, string | null>,
  { buildArgs, globals, fromEnv }: ArgSources,
): string[] {
  const before = new Map(scope);
  return assignments.map(([name, written]) => {
    const given = keyword === 'ARG' && Object.hasOwn(buildArgs, name) ? buildArgs[name] : undefined;
    const value = given ?? (written === null ? inherited(name, before, globals) : expandWord(written, before));
    // Engines differ on whether an ARG replaces an ENV of the same name.
    scope.set(name, keyword === 'ARG' && fromEnv.has(name) ? null : value);
    if (keyword === 'ENV') fromEnv.add(name);
    return `${name}=${value ?? written ?? ''}`;
  });
}

/** The value of a variable that is declared with none. */
function inherited(name: string, before: DockerfileVariables, globals: DockerfileVariables): string | null {
  if (before.has(name) || /^(BUILD|TARGET)[A-Z]+$|_proxy$/i.test(name)) return null;
  return globals.has(name) ? (globals.get(name) ?? null) : '';
}

function referencesOf(
  { line, keyword, flags, words }: Statement,
  scope: Map<string, string | null>,
  stages: string[],
): OutsideReference[] {
  const reference = (
    kind: OutsideReference['kind'],
    written: string,
    value = expandWord(written, scope),
  ): OutsideReference[] => [{ line, kind, written, value }];
  const image = (kind: 'base' | 'image', written: string, value = expandWord(written, scope)): OutsideReference[] => {
    const byIndex = kind === 'image' && /^\d+$/.test(value ?? '') && Number(value) < stages.length;
    const earlier = kind === 'base' ? stages : stages.slice(0, -1);
    return value === 'scratch' || byIndex || (value && earlier.includes(value)) ? [] : reference(kind, written, value);
  };
  if (!/^(FROM|COPY|ADD|RUN)$/.test(keyword)) return [];
  const ofFlags = flags.flatMap(({ name, value }) => {
    if (name === 'from') return image('image', value);
    if (HARMLESS_FLAG.test(`${name}=${value}`)) return [];
    if (name !== 'mount') return reference(name === 'platform' ? 'platform' : 'option', `--${name}=${value}`);
    // A variable could add a `from` to the mount.
    const fields = expandWord(value, scope)?.replaceAll('"', '').split(',');
    if (!fields) return reference('image', `--mount=${value}`, null);
    return fields
      .filter((field) => /^\s*from=/i.test(field))
      .flatMap((field) => image('image', field.replace(/^.*?=/, '')));
  });
  if (keyword === 'FROM') return [...ofFlags, ...image('base', words[0] ?? '')];
  const sources = keyword === 'RUN' ? [] : words.slice(0, -1).flatMap((word) => reference('remote', word));
  const remote = ({ value }: OutsideReference): boolean =>
    value === null || /^([a-z+]+:\/\/|[\w.-]+@[\w.-]+:)/i.test(value);
  return [...ofFlags, ...(keyword === 'ADD' ? sources.filter(remote) : [])];
}

const PART = /'([^']*)'|"([^"\\`]*)"|([^'"\\`]+)/gy;
const VARIABLE = /\$(?:(\w+)|\{(\w+)(?:(:?[-+])([^${}]*))?\})/g;

/**
 * A Dockerfile word without its quotes and with its variables filled in. Null if its value cannot be told, or if it
 * uses a form on which engines may differ.
 */
function expandWord(word: string, variables: DockerfileVariables): string | null {
  const parts = [...word.matchAll(PART)];
  if (parts.map(([part]) => part).join('') !== word) return null;
  const values = parts.map(([, single, double, bare]) => single ?? fill(double ?? bare ?? '', variables));
  return values.includes(null) ? null : values.join('');
}

function fill(text: string, variables: DockerfileVariables): string | null {
  let known = !text.replace(VARIABLE, '').includes('$');
  const filled = text.replace(VARIABLE, (_, plain?: string, braced?: string, operator?: string, other?: string) => {
    const value = variables.get(plain ?? braced ?? '');
    // An undeclared variable may come from the engine or the base image.
    if (value === null || value === undefined || (value === '' && operator?.length === 1)) known = false;
    if (!operator) return value ?? '';
    return (operator.endsWith('-') ? value || other : value && other) ?? '';
  });
  return known ? filled : null;
}

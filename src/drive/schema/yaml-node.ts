import { parseAllDocuments } from 'yaml';
import type { Problem, Source } from '../../config/index.js';
import { type Field, type YamlDocument, expected, readYaml, splitIssue } from '../../config/parsing.js';
import { clip, unknownName } from '../../system/index.js';

/**
 * A place in a YAML file and what is written there. A value that cannot be read is reported and then counts as left
 * out, so that one fault does not hide the rest of the file from the checks.
 */
export class YamlNode {
  private constructor(
    readonly value: unknown,
    private readonly path: readonly PropertyKey[],
    private readonly document: YamlDocument & { typed: () => unknown },
    private readonly problems: Problem[],
    /** Of a mapping or list that is put together from several places: each part, which knows its own. */
    private readonly parts?: ReadonlyMap<PropertyKey, YamlNode>,
  ) {}

  /** Null if the file is not YAML. All that is reported later goes to `problems` too. */
  static open(source: Source, problems: Problem[]): YamlNode | null {
    const read = readYaml(source);
    problems.push(...read.problems);
    let typed: unknown;
    const document = read.value && { ...read.value, typed: () => (typed ??= readTyped(source)) };
    return document && new YamlNode(document.data, [], document, problems);
  }

  /** A key with no value counts as left out. */
  get present(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  /** In `value` every scalar is text. Here, an unquoted number or boolean is one, as JSON needs. */
  get json(): unknown {
    return valueAt(this.document.typed(), this.path);
  }

  get keys(): string[] {
    return isMapping(this.value) ? Object.keys(this.value) : [];
  }

  get(...path: readonly PropertyKey[]): YamlNode {
    const [first, ...rest] = path;
    if (first === undefined) return this;
    const part = this.parts?.get(first);
    if (part) return part.get(...rest);
    return new YamlNode(valueAt(this.value, path), [...this.path, ...path], this.document, this.problems);
  }

  /** A mapping in this place, of values that are written anywhere. */
  withEntries(entries: Iterable<readonly [string, YamlNode]>): YamlNode {
    const parts = new Map(entries);
    const value = Object.fromEntries([...parts].map(([key, part]) => [key, part.value]));
    return new YamlNode(value, this.path, this.document, this.problems, parts);
  }

  /** A list in this place, of items that are written anywhere. */
  withItems(items: readonly YamlNode[]): YamlNode {
    const value = items.map((item) => item.value);
    return new YamlNode(value, this.path, this.document, this.problems, new Map(items.entries()));
  }

  get entries(): [string, YamlNode][] {
    return this.keys.map((key) => [key, this.get(key)]);
  }

  /** One item may stand for a list of one. */
  items(): YamlNode[] {
    if (Array.isArray(this.value)) return this.value.map((_, i) => this.get(i));
    return this.present ? [this] : [];
  }

  report(message: string, near?: string): void {
    this.problems.push(this.document.problemAt(this.path, message, near));
  }

  optional<Value>(field: Field<Value>): Value | undefined {
    return this.present ? this.required(field) : undefined;
  }

  required<Value>(field: Field<Value>): Value | undefined {
    const result = field.safeParse(this.value);
    for (const { path, message } of result.error?.issues.flatMap(splitIssue) ?? []) this.get(...path).report(message);
    return result.data;
  }

  /** The items that can be read. */
  list<Item>(field: Field<Item>): Item[] {
    return this.items().flatMap((item) => item.required(field) ?? []);
  }

  /** Whether this is a mapping. Any key but `known` is reported, in the words of `refused` if it is there. */
  mapping(known: readonly string[], refused: Readonly<Record<string, string>> = {}): boolean {
    if (!isMapping(this.value)) {
      if (this.present) this.report(expected(`a mapping (${known.join(', ')})`, this.value));
      return false;
    }
    for (const key of this.keys.filter((written) => !known.includes(written))) {
      const refusal = Object.hasOwn(refused, key) ? refused[key] : undefined;
      this.get(key).report(refusal ?? unknownName('key', clip(key, 60), known));
    }
    return true;
  }

  /** The items of a list of mappings. */
  mappings(what: string): YamlNode[] {
    const items = this.items();
    for (const item of items) if (!isMapping(item.value)) item.report(expected(what, item.value));
    return items.filter(({ value }) => isMapping(value));
  }
}

function readTyped({ text }: Source): unknown {
  const options = { schema: 'core', merge: true, stringKeys: true, logLevel: 'silent' } as const;
  const values = parseAllDocuments(text, options).map((document): unknown => document.toJS({ maxAliasCount: -1 }));
  return values.find((value) => value !== null);
}

function valueAt(value: unknown, path: readonly PropertyKey[]): unknown {
  return path.reduce<unknown>(
    (from, key) => (typeof from === 'object' && from && Object.hasOwn(from, key) ? Reflect.get(from, key) : undefined),
    value,
  );
}

export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

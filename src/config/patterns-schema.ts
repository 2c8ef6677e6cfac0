import * as z from 'zod/mini';
import { type Pattern, type Rule, severities, teamRule } from '../probes/index.js';
import { objectOf } from '../system/index.js';
import { type Field, about, convert, expected, list, mapping, oneOf, somePaths, text } from './yaml/fields.js';

const NAME = /^[a-z][a-z0-9-]{0,63}$/;
const A_NAME = 'a name of lower-case letters, digits and "-", such as no-console';
const AN_EXPRESSION = 'a regular expression, in single quotes';

/** Not trimmed, since a space is part of it. Only the line break that ends a YAML block is dropped. */
const expression = convert(
  z.string({ error: ({ input }) => expected(AN_EXPRESSION, input) }).check(({ value, issues }) => {
    const message = slip(value.replace(/\n+$/, ''));
    if (message !== null) issues.push({ code: 'custom', message, input: value });
  }),
  (value) => value.replace(/\n+$/, ''),
);

/** A valid regular expression, but one that would quietly match nothing. */
function slip(value: string): string | null {
  if (value === '') return expected(AN_EXPRESSION, null);
  if (/^[‘“„‚].+[’”“‘]$/.test(value) && !/^.\||\|.$/.test(value)) return 'Its quotes are curly. Use straight ones.';
  if (value.includes('\n')) return 'It holds a line break, and each line is matched by itself. Write it on one line.';
  if (/[^\P{Cc}\t]/u.test(value)) return 'In double quotes, YAML reads \\b and the like itself. Use single quotes.';
  if (/^\/.+\/[gim]{1,3}$/.test(value)) {
    return 'Write it without the slashes and flags. To ignore case, start it with (?i). For a real slash, write \\/.';
  }
  return null;
}

const pattern = mapping('key', {
  name: about(
    'Its rule is `team/NAME`',
    text(A_NAME, (value) => (NAME.test(value) ? null : expected(A_NAME, value))),
    { pattern: NAME.source },
  ),
  paths: about('Patterns of the files that it holds for', z.optional(somePaths), { unset: 'every file' }),
  match: about('A regular expression in RE2 syntax, tried on each added line', z.optional(expression)),
  query: about('A tree-sitter query, in place of `match`', z.optional(text('a tree-sitter query'))),
  message: about("What to do instead. Its first line is the finding's title", text('a message')),
  severity: about('The severity of its findings', z._default(oneOf('severity', severities), 'concern')),
}).check(
  z.refine(({ match, query }) => (match === undefined) !== (query === undefined), 'Give either `match` or `query`.'),
) as Field<Pattern>;

export const patternsField: Field<Pattern[]> = list(pattern).check(({ value, issues }) => {
  const names = value.map(({ name }) => name);
  for (const [i, name] of names.entries()) {
    const message = `Another pattern in this file is named "${name}". Rename one.`;
    if (names.indexOf(name) < i) issues.push({ code: 'custom', message, input: name, path: [i, 'name'] });
  }
});

/** The rules that unchecked configs define, so that the schema can accept them under `rules` and `waivers`. */
export function teamRulesIn(configs: readonly unknown[]): Rule[] {
  const rules = configs
    .flatMap((config) => objectOf(config).patterns ?? [])
    .map(objectOf)
    .flatMap(({ name, severity }): Rule[] => {
      const named = severities.find((each) => each === String(severity).trim());
      return typeof name === 'string'
        ? [{ rule: teamRule(name.trim()), severity: named ?? 'concern', summary: '' }]
        : [];
    });
  return [...new Map(rules.map((each) => [each.rule, each])).values()];
}

/** Each pattern of an unchecked config, or null for one whose keys are wrong. */
export function patternsIn(config: unknown): (Pattern | null)[] {
  return [objectOf(config).patterns ?? []].flat().map((each) => pattern.safeParse(each).data ?? null);
}

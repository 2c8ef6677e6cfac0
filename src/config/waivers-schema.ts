import * as z from 'zod/mini';
import { clip, unknownName } from '../system/index.js';
import type { Waiver } from './config.js';
import { type Field, about, convert, expected, list, mapping, somePaths, text } from './yaml/fields.js';

const ID = "a finding's id (8 hex characters, as the report shows it)";
const HEX = /^[0-9a-fA-F]{8}$/;
const findingId = convert(
  text(ID, (value) => (HEX.test(value) ? null : expected(ID, value))),
  (id) => id.toLowerCase(),
);

const DAY = 'a date as YYYY-MM-DD, such as 2027-06-30';
const day = text(DAY, (value) => (z.iso.date().safeParse(value).success ? null : expected(DAY, value)));

/** A linter's rules are not known until its results are read. */
const IMPORTED = /^import\/[^/*]+(\/[^*]+|\/\*)?$/;

/** `rules` are those of the probes, the patterns and the lenses' models. */
export function waiversField(rules: readonly string[]): Field<Waiver[]> {
  const rule = text('a rule, as a finding shows it', (value) =>
    rules.includes(value) || IMPORTED.test(value)
      ? null
      : unknownName('rule', clip(value, 60), [...rules, 'import/TOOL']),
  );
  const waiver = mapping('key', {
    id: about("The finding's id, as the report shows it", z.optional(findingId), { pattern: HEX.source }),
    rule: about(
      'In place of `id`, a rule: that of a probe, `team/NAME`, `LENS/model`, `import/TOOL/RULE` or `import/TOOL`',
      z.optional(convert(rule, (value) => value.replace(/\/\*$/, ''))),
    ),
    paths: about('Patterns of the files in which it is accepted', z.optional(somePaths), { unset: 'every file' }),
    until: about('The last day on which the waiver applies, as YYYY-MM-DD in UTC', z.optional(day), {
      unset: 'no end',
    }),
    reason: about('Why it is accepted', text('a reason')),
  });
  return list(waiver.check(z.refine((each) => Boolean(each.id ?? each.rule), "Add a finding's `id`, or a `rule`.")));
}

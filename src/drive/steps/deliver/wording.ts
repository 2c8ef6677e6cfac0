import { expected, text } from '../../../config/parsing.js';
import { StepFailure } from '../../../sandbox/index.js';
import type { Redactor } from '../../../system/index.js';
import { type Keys, optional, readerOf } from '../../schema/keys.js';
import type { Uses } from '../../schema/uses.js';
import type { YamlNode } from '../../schema/yaml-node.js';
import { fillText } from '../../templates/fill-templates.js';
import { type TemplateValues, findTemplates } from '../../templates/find-templates.js';

const ISSUE = /^#?0*([1-9]\d{0,8})$/;
const AN_ISSUE = "an issue's number, such as 12";

const issue = text(AN_ISSUE, (value) =>
  ISSUE.test(value) || findTemplates(value).length > 0 ? null : expected(AN_ISSUE, value),
);

export const WORDING_KEYS = {
  title: optional("The pull request's title", text('a title'), "the work package's"),
  body: optional('The text above the evidence in the pull request', text('text'), "the work package's objective"),
  closes: optional('The number of an issue that merging the pull request closes', issue),
  key: optional(
    'Names the task. While a pull request with this key is open, no other is opened',
    text('a name for the task'),
    '`closes`, else the variable `task`, else the title of the work package',
  ),
} satisfies Keys;

/** As in the file, with its templates. */
export type WrittenWording = Record<keyof typeof WORDING_KEYS, string | undefined>;

/** What a `deliver` step says of its work. Null is left out, or filled with nothing. */
export interface Wording {
  title: string | null;
  body: string | null;
  closes: number | null;
  key: string | null;
}

export function readWording(at: YamlNode, uses: Uses): WrittenWording {
  const read = readerOf(at, WORDING_KEYS);
  uses.texts.push(...Object.keys(WORDING_KEYS).map((name) => at.get(name)));
  return { title: read('title'), body: read('body'), closes: read('closes'), key: read('key') };
}

/** The title and the body are masked. The key is published only as a digest. */
export async function fillWording(
  written: WrittenWording,
  values: TemplateValues,
  redactor: Redactor,
): Promise<Wording> {
  const fill = (template = ''): string => fillText(template, values).trim();
  return {
    title: (await redactor.text(fill(written.title))) || null,
    body: (await redactor.text(fill(written.body))) || null,
    closes: issueNumber(fill(written.closes)),
    key: fill(written.key) || null,
  };
}

/** Finds a bad `closes` before any step has run, unless it needs a step's output. */
export function checkCloses({ closes = '' }: WrittenWording, vars: Record<string, string>): void {
  const values = new Map(Object.entries(vars));
  if (findTemplates(closes).every(({ name }) => values.has(name))) issueNumber(fillText(closes, values).trim());
}

function issueNumber(filled: string): number | null {
  if (filled === '') return null;
  const digits = ISSUE.exec(filled)?.[1];
  if (digits === undefined)
    throw new StepFailure(`The \`closes\` of the delivery is wrong. ${expected(AN_ISSUE, filled)}`);
  return Number(digits);
}

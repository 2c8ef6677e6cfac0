import * as z from 'zod/mini';
import { extractJson } from '../../models/index.js';
import { severities } from '../../probes/index.js';
import { listSome } from '../../system/index.js';

export const MAX_FINDINGS = 200;

/** Only what would lose a finding's meaning makes it invalid. A slip in an optional field does not. */
export const lenient = <Schema extends z.ZodMiniType>(
  schema: Schema,
  fallback: z.output<Schema>,
): z.ZodMiniPrefault<z.ZodMiniCatch<Schema>> => z.prefault(z.catch(schema, fallback), null as never);

const asText = z.pipe(
  z.union([z.string(), z.number(), z.array(z.string())]),
  z.transform((value) => (Array.isArray(value) ? value.join('\n') : String(value))),
);
const asList = <Item extends z.ZodMiniType>(item: Item): z.ZodMiniType<z.output<Item>[]> =>
  z.pipe(
    z.transform((value: unknown): unknown[] => [value ?? []].flat()),
    z.pipe(
      z.array(z.unknown()),
      z.transform((items) => items.flatMap((each) => z.safeParse(item, each).data ?? [])),
    ),
  ) as z.ZodMiniType<z.output<Item>[]>;

const path = lenient(z.nullable(z.string().check(z.minLength(1))), null);
const citation = z.object({ ref: lenient(asText, 'head'), path, quote: lenient(asText, '') });
const proposal = z.object({
  severity: z.pipe(z.string().check(z.trim(), z.toLowerCase()), z.enum(severities)),
  title: z.string().check(z.trim(), z.minLength(1)),
  body: lenient(asText, ''),
  path,
  line: lenient(z.nullable(z.coerce.number()), null),
  quote: lenient(asText, ''),
  commits: lenient(asList(asText), []),
  suggestion: lenient(z.nullable(z.string().check(z.minLength(1))), null),
  evidence: lenient(asList(citation), []),
});
const account = z.object({
  id: asText,
  status: z.pipe(z.string().check(z.trim(), z.toLowerCase()), z.enum(['fixed', 'open'])),
  path,
  quote: lenient(asText, ''),
});
const envelope = z.object({
  earlier: lenient(asList(account), []),
  summary: lenient(z.string(), ''),
  findings: z.array(z.unknown()),
  error: z.optional(z.unknown()),
});

/** A finding as a model wrote it. Nothing in it has been checked. */
export type Proposal = z.infer<typeof proposal>;

/** What a model says has become of one of its earlier findings. */
export type Account = z.infer<typeof account>;

interface Answer {
  summary: string;
  /** Those that could be read. */
  findings: Proposal[];
  accounts: Account[];
  /** Why this cannot be taken for the model's whole answer, or null. */
  problem: string | null;
}

/** A reply can quote an empty answer that the change planted, before or after its own, so all of them are joined. */
export function parseAnswer(reply: string): Answer {
  const answers = extractJson(reply, (value) => envelope.safeParse(value).success).map((each) => envelope.parse(each));
  const parsed = answers.flatMap((each) => each.findings).map((each) => proposal.safeParse(each));
  const findings = parsed.flatMap(({ data }) => data ?? []);
  const invalid = parsed.flatMap(({ error }, i) => error?.issues.map((issue) => ['findings', i, ...issue.path]) ?? []);
  const [problem = null] = [
    answers.length === 0 && 'it holds no JSON object with a "findings" list',
    invalid.length > 0 && `these fields are missing or not valid: ${listSome(invalid.map((field) => field.join('.')))}`,
    findings.length > MAX_FINDINGS && `it has more than ${MAX_FINDINGS} findings, where the most severe are enough`,
    losesSomething(reply, answers.length, findings) && 'a part of it is broken, or outside the one "findings" list',
    answers.some(({ error }) => Boolean(error)) && 'it reports an error',
  ].filter((each) => each !== false);
  return {
    summary: (answers.findLast((each) => each.findings.length > 0) ?? answers.at(-1))?.summary ?? '',
    findings: [...new Map(withinLimit(findings).map((each) => [JSON.stringify(each), each])).values()],
    accounts: answers.flatMap((each) => each.earlier),
    problem,
  };
}

/** An answer past the limit cannot pass, and its blockers still count. */
function withinLimit(findings: Proposal[]): Proposal[] {
  return findings.length > MAX_FINDINGS ? findings.filter(isBlocker).slice(0, MAX_FINDINGS) : findings;
}

function isBlocker({ severity }: Proposal): boolean {
  return severity === 'blocker';
}

/** Whether the reply, apart from the model's thinking, shows signs of a blocker or an answer that was not read. */
function losesSomething(reply: string, answers: number, findings: readonly Proposal[]): boolean {
  const said = reply.replace(/^\s*<(think|thinking)>[^]*?<\/\1>|^[^]*?\n<\/think>[ \t]*\n/, '');
  const blockers = said.match(/(?<!\\)"severity"\s*:\s*"blocker"/gi)?.length ?? 0;
  const lists = said.match(/(?<!\\)"findings"\s*:/g)?.length ?? 0;
  // An answer can break off before its list, beside an empty one that it quotes from the change.
  const begun = said.match(/\{\s*"(?:summary|findings|earlier)"\s*:/g)?.length ?? 0;
  const read = findings.filter(isBlocker).length;
  return blockers > read || (lists > answers && findings.length === 0) || (begun > answers && read === 0);
}

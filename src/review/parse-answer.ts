import * as z from 'zod/mini';
import { extractJson } from '../models/extract-json.js';
import { severities } from '../probes/finding.js';
import { clip } from '../system/words.js';

/** Only what would lose a finding's meaning makes it invalid. A slip in an optional field does not. */
const lenient = <Schema extends z.ZodMiniType>(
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
const answer = z.object({ summary: lenient(z.string(), ''), findings: z.array(proposal) });

/** A finding as a model wrote it. Nothing in it has been checked. */
export type Proposal = z.infer<typeof proposal>;
export type Answer = z.infer<typeof answer>;

/** The answer in a reply, or what is wrong with the reply. */
export function parseAnswer(reply: string): Answer | { problem: string } {
  const objects = extractJson(reply, (value) => typeof value === 'object' && value !== null && 'findings' in value);
  if (objects.length === 0) return { problem: 'it holds no JSON object with a "findings" list' };
  const { data, error } = z.array(answer).safeParse(objects);
  if (error) {
    const fields = error.issues.slice(0, 5).map((issue) => clip(issue.path.slice(1).join('.'), 80));
    return { problem: `these fields are missing or not valid: ${fields.join(', ')}` };
  }
  // A reply can quote an empty answer that the change planted, before or after its own. None may hide another.
  const findings = new Map(data.flatMap((each) => each.findings).map((each) => [JSON.stringify(each), each]));
  const telling = data.findLast((each) => each.findings.length > 0) ?? data.at(-1);
  return { summary: telling?.summary ?? '', findings: [...findings.values()] };
}

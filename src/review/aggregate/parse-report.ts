import * as z from 'zod/mini';
import { listSome } from '../../system/index.js';
import { briefSchema, droppedSchema, findingSchema, testSummarySchema } from '../finding-schema.js';
import { REPORT_VERSION, type Report } from '../report.js';

/** A file that should hold a report. `problem` follows its name: `is not JSON`. */
export type ReportFile = { name: string; report: Report } | { name: string; problem: string };

const text = z.string();
const texts = z.array(text);
const amount = z.number().check(z.nonnegative());
const commit = text.check(z.regex(/^(?:[\da-f]{40}|[\da-f]{64})$/));

const fileSchema = z.object({
  path: text,
  oldPath: z.nullable(text),
  status: z.enum(['added', 'modified', 'deleted', 'renamed', 'copied']),
  skipped: z.nullable(text),
  additions: amount,
  deletions: amount,
  notes: texts,
});

const lensSchema = z.object({
  name: text,
  verdict: z.enum(['pass', 'fail', 'error']),
  model: z.nullable(text),
  error: z.nullable(text),
  summary: text,
  notNeeded: z.optional(z.boolean()),
  findings: z.array(findingSchema),
  fixed: z.array(briefSchema),
  dropped: z.array(droppedSchema),
  probes: texts,
  tests: z.optional(testSummarySchema),
  read: texts,
  unreviewed: texts,
  notices: texts,
  cached: z.boolean(),
  usage: z.object({ requests: amount, inputTokens: amount, cachedTokens: amount, outputTokens: amount }),
  cost: z.nullable(amount),
  durationMs: amount,
});

const basisSchema = z.object({ settings: z.nullable(text), release: z.optional(text), description: z.nullable(text) });

/** The published JSON Schema is generated from this. */
export const reportSchema = z.object({
  version: z.literal(REPORT_VERSION),
  verdict: z.enum(['passed', 'failed', 'error']),
  line: text,
  enforced: z.optional(z.boolean()),
  change: z.object({
    base: commit,
    head: commit,
    pr: z.nullable(z.int()),
    title: text,
    uncommitted: z.boolean(),
    files: z.array(fileSchema),
  }),
  lenses: z.array(lensSchema).check(z.minLength(1)),
  complete: z.boolean(),
  basis: z.optional(basisSchema),
  extends: z.optional(z.array(z.object({ file: text, commit, lenses: texts }))),
  notices: texts,
  durationMs: amount,
});

const withBasis: z.ZodMiniType<Report> = z.extend(reportSchema, { basis: basisSchema });

export function parseReport(name: string, content: string): ReportFile {
  let json: unknown;
  try {
    json = JSON.parse(content.replace(/^\uFEFF/, ''));
  } catch {
    return { name, problem: 'is not JSON, and may have been cut short' };
  }
  const version = z.object({ version: z.number() }).safeParse(json).data?.version ?? REPORT_VERSION;
  if (version !== REPORT_VERSION) {
    return { name, problem: `has version ${version}, and this release reads version ${REPORT_VERSION}` };
  }
  const { data, error } = withBasis.safeParse(json);
  if (!error) return { name, report: data };
  const fields = error.issues.map(({ path }) => path.join('.') || 'report');
  return { name, problem: `lacks a valid ${listSome(fields, 3)}` };
}

import * as z from 'zod/mini';
import { type Finding, challengeOutcomes, proofStatuses, severities } from '../probes/index.js';
import type { DroppedFinding, FindingBrief, TestSummary } from './report.js';

const severity = z.enum(severities);
const path = z.nullable(z.string());
const line = z.nullable(z.number());
const evidence = z.object({ ref: z.string(), path, line, quote: z.string() });
const link = z.object({ lens: z.string(), id: z.string(), title: z.string() });

/** For findings that come back from a store, a comment or another machine. */
export const findingSchema: z.ZodMiniType<Finding> = z.object({
  id: z.string(),
  rule: z.string(),
  severity,
  title: z.string(),
  body: z.string(),
  path,
  line,
  endLine: line,
  side: z.enum(['head', 'base']),
  quote: z.string(),
  commits: z.array(z.string()),
  evidence: z.array(evidence),
  suggestion: z.nullable(z.string()),
  excerpt: z.nullable(z.object({ startLine: z.number(), lines: z.array(z.string()) })),
  challenge: z.optional(
    z.object({
      outcome: z.enum(challengeOutcomes),
      model: z.string(),
      premise: z.string(),
      reason: z.string(),
      evidence: z.nullable(evidence),
    }),
  ),
  proof: z.optional(
    z.object({
      status: z.enum(proofStatuses),
      command: z.nullable(z.string()),
      files: z.record(z.string(), z.string()),
      output: z.string(),
      patch: z.optional(z.string()),
      reason: z.optional(z.string()),
      verified: z.optional(z.boolean()),
    }),
  ),
  settled: z.optional(z.object({ by: z.nullable(z.string()), reason: z.string(), severity })),
  status: z.optional(z.enum(['new', 'open'])),
  sameAs: z.optional(link),
  alsoRaised: z.optional(z.array(link)),
});

export const briefSchema: z.ZodMiniType<FindingBrief> = z.object({ id: z.string(), severity, title: z.string(), path });

export const droppedSchema: z.ZodMiniType<DroppedFinding> = z.object({
  title: z.string(),
  reason: z.string(),
  severity,
});

const amount = z.number().check(z.nonnegative());

export const testSummarySchema: z.ZodMiniType<TestSummary> = z.object({
  command: z.string(),
  passed: z.nullable(amount),
  failed: z.nullable(amount),
  edits: z.object({ tried: amount, noticed: amount }),
  runs: amount,
  prepareMs: amount,
  suiteMs: amount,
  testsMs: amount,
});

import * as z from 'zod/mini';

const text = z.string();
const count = z.number().check(z.gte(0));

/** What is journalled for the budget and the run's page. Texts are masked. */
export const accountEntries = [
  z.object({
    type: z.literal('described'),
    budget: z.nullable(count),
    steps: z.array(
      z.object({
        name: text,
        type: text,
        isAgent: z.boolean(),
        written: z.nullable(z.object({ label: text, text })),
        verification: z.nullable(text),
        when: z.optional(text),
        forEach: z.optional(text),
      }),
    ),
  }),
  // One request to a model. `usage` is null for a program that does not report any.
  z.object({
    type: z.literal('spent'),
    step: text,
    model: z.optional(text),
    usage: z.nullable(z.object({ requests: count, inputTokens: count, cachedTokens: count, outputTokens: count })),
    cost: z.nullable(z.number()),
  }),
  // What an attempt did. Its outcome follows.
  z.object({
    type: z.literal('attempted'),
    step: text,
    start: text,
    work: text,
    ran: z.optional(z.object({ code: z.nullable(z.number()), command: z.optional(text) })),
    overBudget: z.optional(z.literal(true)),
  }),
] as const;

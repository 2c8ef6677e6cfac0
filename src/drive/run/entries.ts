import * as z from 'zod/mini';

export const JOURNAL_VERSION = 1;

const text = z.string();
const step = { step: text };
/** The commit that an attempt built on, and the one that holds what it did. */
const work = { start: text, work: text };
const stop = z.object({ status: z.enum(['completed', 'failed']), reason: text });

/** One line of a journal. Whatever a run has done follows from these, in order. */
export const entrySchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('started'),
    version: z.number(),
    workflow: text,
    base: text,
    isolation: text,
    steps: z.array(z.object({ name: text, dependsOn: z.array(text) })),
  }),
  z.object({ type: z.literal('resumed'), isolation: text }),
  z.object({ type: z.literal('attempt-started'), ...step }),
  z.object({ type: z.literal('attempt-failed'), ...step, ...work, output: text, reason: text }),
  z.object({ type: z.literal('step-completed'), ...step, ...work, output: text, result: text, stop: z.optional(stop) }),
  z.object({ type: z.literal('step-parked'), ...step, ...work, output: text, reason: text }),
  z.object({ type: z.literal('step-failed'), ...step, output: text, reason: text }),
  z.object({ type: z.literal('step-skipped'), ...step, reason: text }),
  z.object({ type: z.literal('answered'), ...step, by: text, answer: text }),
  z.object({ type: z.literal('image-built'), tag: text, id: text }),
  z.object({
    type: z.literal('ended'),
    status: z.enum(['completed', 'failed', 'parked', 'interrupted']),
    reason: z.nullable(text),
  }),
]);

export type Entry = z.infer<typeof entrySchema>;

/** `at` is in milliseconds since 1970. */
export type Dated = Entry & { at: number };

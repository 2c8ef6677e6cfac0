import * as z from 'zod/mini';

const text = z.string();

/** What a `freeze` step fixes for the rest of the run. */
export const frozenSchema = z.object({
  step: text,
  /** The run's base at the time. */
  base: z.optional(text),
  paths: z.array(text),
  /** The id of each file in them. */
  files: z.record(text, text),
  /** With its templates filled: `env` carries their values. */
  command: z.object({ text, script: text, env: z.record(text, text) }),
  limitMs: z.number(),
  passed: z.array(z.object({ name: text, file: z.nullable(text) })),
});

export type Frozen = z.infer<typeof frozenSchema>;

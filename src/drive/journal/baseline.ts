import * as z from 'zod/mini';

const redCommand = z.object({
  /** Tells it from the run's other commands. The rest is masked. */
  id: z.string(),
  command: z.string(),
  transcript: z.string(),
  /** Null unless it reported test by test, to its end. */
  tests: z.nullable(z.object({ failed: z.array(z.string()), passed: z.number() })),
});

/** What the verify commands did before any work. */
export const baselineSchema = z.object({
  commit: z.string(),
  red: z.array(redCommand),
  /** The ids of the commands that failed, and passed when they were run again. */
  flaky: z.array(z.string()),
  /** Who said to go on although it is red. */
  acceptedBy: z.nullable(z.string()),
});

export type Baseline = z.infer<typeof baselineSchema>;
export type RedCommand = z.infer<typeof redCommand>;

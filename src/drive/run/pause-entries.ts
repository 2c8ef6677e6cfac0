import * as z from 'zod/mini';

const text = z.string();

/** What is journalled between a stop and the next start. */
export const pauseEntries = [
  z.object({ type: z.literal('issue-posted'), issue: z.number(), park: z.number() }),
  z.object({ type: z.literal('issue-closed') }),
  z.object({ type: z.literal('slack-posted'), park: z.number() }),
  z.object({
    type: z.literal('base-merged'),
    base: text,
    /** Each commit of the run, and its merge with the new base. */
    commits: z.record(text, text),
    /** The completed steps that have to run again. */
    again: z.array(text),
  }),
  z.object({ type: z.literal('base-conflicted'), question: text }),
  z.object({ type: z.literal('conflict-answered'), by: text, answer: text }),
] as const;

export type PauseEntry = z.infer<(typeof pauseEntries)[number]>;

export function isPauseEntry(entry: { type: string }): entry is PauseEntry {
  return pauseEntries.some(({ shape }) => shape.type.safeParse(entry.type).success);
}

import * as z from 'zod/mini';

/** What a `report` step says of the run. */
export const summarySchema = z.object({
  headline: z.nullable(z.string()),
  sections: z.array(z.object({ title: z.string(), lines: z.array(z.string()) })),
});

type Summary = z.infer<typeof summarySchema>;

/** That of the last `report` step which stands completed. */
export function summaryOf(steps: ReadonlyMap<string, { status: string; summary?: Summary }>): Summary | undefined {
  return [...steps.values()].findLast(({ status, summary }) => status === 'completed' && summary)?.summary;
}

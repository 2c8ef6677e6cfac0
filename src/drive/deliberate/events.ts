import * as z from 'zod/mini';

export const CONVERSATION_VERSION = 1;

const text = z.string();
const texts = z.array(text);
export const callSchema = z.object({ type: text, params: z._default(z.record(text, z.unknown()), {}) });
const role = z.enum(['proposer', 'critic']);

export const eventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('started'), proposer: text, critic: text, rounds: z.number(), task: text }),
  z.object({ type: z.literal('resumed') }),
  z.object({ type: z.literal('lookup'), role, call: callSchema, ok: z.boolean(), output: text }),
  z.object({ type: z.literal('unreadable'), role, reply: text }),
  z.object({
    type: z.literal('proposal'),
    summary: text,
    actions: z.array(callSchema),
    /** What the policy has against it. `action` counts from 0. */
    refusals: z.array(z.object({ action: z.number(), message: text })),
  }),
  z.object({ type: z.literal('critique'), approve: z.boolean(), objections: texts, questions: texts }),
  z.object({ type: z.literal('action'), call: callSchema, ok: z.boolean(), output: text }),
  z.object({ type: z.literal('ended'), outcome: z.enum(['executed', 'failed', 'timed-out', 'parked']), reason: text }),
]);

/** One line of a saved conversation. A round begins with each proposal. */
export type TranscriptEvent = z.infer<typeof eventSchema>;
export type Speaker = z.infer<typeof role>;
export type PlanProposal = Extract<TranscriptEvent, { type: 'proposal' }>;

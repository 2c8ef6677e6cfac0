import { appendFile, mkdir, readFile, truncate } from 'node:fs/promises';
import { dirname } from 'node:path';
import * as z from 'zod/mini';
import { type Redactor, UserError, codeOf } from '../../../system/index.js';

const CONVERSATION_VERSION = 1;

const text = z.string();
const texts = z.array(text);
export const callSchema = z.object({ type: text, params: z._default(z.record(text, z.unknown()), {}) });
const role = z.enum(['proposer', 'critic']);

const eventSchema = z.discriminatedUnion('type', [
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
export type DeliberationRole = z.infer<typeof role>;
export type PlanProposal = Extract<TranscriptEvent, { type: 'proposal' }>;

export interface Transcript {
  /** Of this attempt, masked, with those from before a resume. */
  readonly events: readonly TranscriptEvent[];
  add(event: TranscriptEvent): Promise<void>;
}

const lineSchema = z.object({ version: z.literal(CONVERSATION_VERSION), attempt: z.number() });

/** The rounds are counted from this file, so if it cannot be read, the run stops. */
export async function openTranscript(path: string, attempt: number, redactor: Redactor): Promise<Transcript> {
  await mkdir(dirname(path), { recursive: true });
  const saved = await readFile(path).catch((error: unknown) => {
    if (codeOf(error) !== 'ENOENT') throw error;
    return Buffer.alloc(0);
  });
  // A kill may have cut the last line short.
  const whole = saved.lastIndexOf('\n') + 1;
  if (whole < saved.length) await truncate(path, whole);
  const lines = saved.toString('utf8', 0, whole).split('\n').slice(0, -1);
  const events = lines.flatMap((line, i) => {
    try {
      const value: unknown = JSON.parse(line);
      return lineSchema.parse(value).attempt === attempt ? [eventSchema.parse(value)] : [];
    } catch (cause) {
      throw new UserError(`${path}:${i + 1} is damaged, or of another version. Start a new run.`, { cause });
    }
  });
  return {
    events,
    async add(given) {
      const event = await maskTexts(given, redactor);
      const line = { version: CONVERSATION_VERSION, at: Date.now(), attempt, ...event };
      await appendFile(path, `${JSON.stringify(line)}\n`, { flush: true });
      events.push(event);
    },
  };
}

/** Masks each text by itself: written as JSON, a key of several lines no longer looks like one. */
export async function maskTexts<Value>(value: Value, redactor: Redactor): Promise<Value> {
  if (typeof value === 'string') return (await redactor.text(value)) as Value;
  if (typeof value !== 'object' || value === null) return value;
  const parts: unknown[] = Array.isArray(value) ? value : Object.entries(value);
  const masked = await Promise.all(parts.map((part) => maskTexts(part, redactor)));
  return (Array.isArray(value) ? masked : Object.fromEntries(masked as [string, unknown][])) as Value;
}

import * as z from 'zod/mini';
import { accountEntries } from './account-entries.js';
import { baselineSchema } from './baseline.js';
import { memoryEntries } from './memory-entries.js';
import { frozenSchema } from './frozen.js';
import { summarySchema } from './summary.js';
import { childRunSchema } from './child-run.js';

export const JOURNAL_VERSION = 1;

const text = z.string();

const step = { step: text };
/** The commit that an attempt built on, and the one that holds what it did. */
const work = { start: text, work: text };
const stop = z.object({ status: z.enum(['completed', 'failed']), reason: text });

/** How long a question stays open. */
const patience = { answerWithinMs: z.optional(z.number()) };

const texts = z.array(text);
/** Signs that a deliberation was a formality. */
const flags = { flags: z.optional(texts) };
const workPackage = z.object({
  title: text,
  objective: text,
  scope: z.nullable(texts),
  done: texts,
  mendsBase: z.optional(z.boolean()),
});
/** What a completed step adds to what the run knows. */
const stepFacts = z.object({
  ...flags,
  /** The paths that it changed. */
  touched: z.optional(texts),
  /** Its output as a value. */
  json: z.optional(z.unknown()),
  package: z.optional(workPackage),
  baseline: z.optional(baselineSchema),
  frozen: z.optional(frozenSchema),
  /** The frozen files that a person has allowed to go. */
  thawed: z.optional(texts),
  summary: z.optional(summarySchema),
  /** The issue that the run's task comes from. */
  taskIssue: z.optional(z.number()),
  /** The verdict line of a review that passed. */
  verdict: z.optional(text),
  /** Where the work was left: a local ref, and once it is pushed, a branch and a pull request. */
  delivery: z.optional(z.object({ commit: text, ref: text, branch: z.nullable(text), url: z.nullable(text) })),
});

export type WorkPackage = z.infer<typeof workPackage>;
export type StepFacts = z.infer<typeof stepFacts>;

/** What is journalled between a stop and the next start. */
const pauseEntries = [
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

/** One line of a journal. Whatever a run has done follows from these, in order. */
export const entrySchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('started'),
    version: z.number(),
    workflow: text,
    base: text,
    branch: z.optional(z.nullable(text)),
    parent: z.optional(text),
    isolation: text,
    ...patience,
    steps: z.array(z.object({ name: text, dependsOn: z.array(text), always: z.optional(z.boolean()), ...patience })),
  }),
  z.object({ type: z.literal('resumed'), isolation: text }),
  // In a job of an exported workflow: when the earliest job before it began.
  z.object({ type: z.literal('taken-over'), startedAt: z.number() }),
  z.object({ type: z.literal('attempt-started'), ...step }),
  z.object({ type: z.literal('attempt-failed'), ...step, ...flags, ...work, output: text, reason: text }),
  z.object({
    type: z.literal('step-completed'),
    ...step,
    ...stepFacts.shape,
    ...work,
    output: text,
    result: text,
    stop: z.optional(stop),
  }),
  z.object({
    type: z.literal('step-parked'),
    ...step,
    ...flags,
    backTo: z.optional(text),
    ...work,
    output: text,
    reason: text,
  }),
  z.object({ type: z.literal('step-failed'), ...step, ...flags, output: text, reason: text }),
  z.object({
    type: z.literal('step-rejected'),
    ...step,
    ...flags,
    output: text,
    backTo: text,
    feedback: text,
    counts: z.boolean(),
  }),
  z.object({ type: z.literal('rewound') }),
  z.object({ type: z.literal('step-skipped'), ...step, reason: text }),
  // Its `when` is false. Its `work` is that of the steps before it.
  z.object({ type: z.literal('step-bypassed'), ...step, ...work, reason: text }),
  z.object({ type: z.literal('items-listed'), ...step, start: text, items: z.array(z.unknown()) }),
  z.object({
    type: z.literal('item-ended'),
    ...step,
    ...stepFacts.shape,
    ...work,
    index: z.number(),
    status: z.enum(['completed', 'undone', 'skipped', 'failed']),
    output: text,
    reason: z.optional(text),
    result: z.optional(text),
    stop: z.optional(stop),
  }),
  // The run has failed through no step, and its `always` steps have yet to run.
  z.object({ type: z.literal('halted'), reason: text }),
  z.object({ type: z.literal('answered'), ...step, by: text, answer: text }),
  z.object({ type: z.literal('cancelled'), by: text, reason: z.nullable(text) }),
  z.object({ type: z.literal('expired') }),
  z.object({
    type: z.literal('retried'),
    by: text,
    /** The steps whose work is thrown away, and the run's result without it. */
    redone: texts,
    result: text,
    /** Whether one of them read the work package. */
    dropsPackage: z.boolean(),
  }),
  ...pauseEntries,
  ...accountEntries,
  z.object({ type: z.literal('action-noted'), ...step, key: text, value: text }),
  ...memoryEntries,
  z.object({ type: z.literal('child-run'), child: childRunSchema }),
  z.object({ type: z.literal('image-built'), tag: text, id: text }),
  z.object({
    type: z.literal('ended'),
    status: z.enum(['completed', 'failed', 'parked', 'interrupted']),
    reason: z.nullable(text),
    byFault: z.optional(z.boolean()),
  }),
]);

export type JournalEntry = z.infer<typeof entrySchema>;

/** `at` is in milliseconds since 1970. */
export type DatedEntry = JournalEntry & { at: number };

export type Cancellation = Extract<JournalEntry, { type: 'cancelled' }>;

export type PauseEntry = z.infer<(typeof pauseEntries)[number]>;

export function isPauseEntry(entry: { type: string }): entry is PauseEntry {
  return pauseEntries.some(({ shape }) => shape.type.safeParse(entry.type).success);
}

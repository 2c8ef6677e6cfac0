import * as z from 'zod/mini';
import { extractJson } from '../../models/extract-json.js';
import { callSchema } from './events.js';

/** What an agent has to answer. `form` is not valid JSON, so that an echo of it is no answer. */
export interface ReplyFormat<Reply> {
  form: string;
  schema: z.ZodMiniType<Reply>;
}

const MOST_ACTIONS = 100;
const MOST_LOOKUPS = 5;
const calls = (most: number) => z.array(callSchema).check(z.minLength(1), z.maxLength(most));
const remarks = z._default(z.array(z.string().check(z.trim(), z.minLength(1))), []);

export const PLAN = {
  form: `{"summary": TEXT, "actions": [{"type": TEXT, "params": OBJECT}, ...]}
It has 1 to ${MOST_ACTIONS} actions, which run in order. The summary gives your reasons, and answers the critic.`,
  schema: z.object({ summary: z._default(z.string(), ''), actions: calls(MOST_ACTIONS) }),
};

export const VERDICT = {
  form: `{"approve": BOOLEAN, "objections": [TEXT, ...], "questions": [TEXT, ...]}
An approval has no objections. A rejection has at least one objection or question.`,
  schema: z
    .object({ approve: z.boolean(), objections: remarks, questions: remarks })
    .check(
      z.refine((it) => (it.approve ? it.objections.length === 0 : it.objections.length + it.questions.length > 0)),
    ),
};

export const LOOKUP = {
  form: `{"lookup": [{"type": TEXT, "params": OBJECT}, ...]}, with up to ${MOST_LOOKUPS} calls`,
  schema: z.object({ lookup: calls(MOST_LOOKUPS) }),
};

/** Null unless the text holds exactly one answer: which of two was meant is not for the runner to guess. */
export function readReply<Reply>(text: string, { schema }: ReplyFormat<Reply>): Reply | null {
  const found = extractJson(text, (value) => schema.safeParse(value).success);
  return new Set(found.map((value) => JSON.stringify(value))).size === 1 ? schema.parse(found[0]) : null;
}

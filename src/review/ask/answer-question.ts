import * as z from 'zod/mini';
import { type Judgement, type Model, ModelError, Share, addUsage, extractJson, noUsage } from '../../models/index.js';
import type { Evidence } from '../../probes/index.js';
import { clip } from '../../system/index.js';
import { sections } from '../dossier/layout.js';
import { renderRemarks } from '../dossier/render-remarks.js';
import { checkCitation } from '../grounding/check-citation.js';
import { MAX_QUOTE_CHARACTERS } from '../grounding/find-quote.js';
import { removeExport } from '../lens/export-head.js';
import { ModelSession } from '../lens/model-session.js';
import { lenient } from '../lens/parse-answer.js';
import { type Plan, startReview } from '../plan.js';
import type { ReportedChange } from '../report.js';
import { reportedChange } from '../run-review.js';
import type { Sources } from '../sources.js';
import { type Question, REPLY_FORM, REPLY_SCHEMA, questionTask } from './question-task.js';

/** A model's answer, masked, with the citations that code has found to be true. */
export interface Answer {
  text: string;
  evidence: Evidence[];
  /** How many citations were not found, and so left out. */
  struck: number;
  model: string;
  tokens: number;
  change: ReportedChange;
}

type Checked = Pick<Answer, 'text' | 'evidence' | 'struck' | 'model'>;

const MOST_CITATIONS = 8;

const citationSchema = z.object({
  ref: lenient(z.string().check(z.minLength(1)), 'head'),
  path: lenient(z.nullable(z.string().check(z.minLength(1))), null),
  quote: lenient(z.string(), ''),
});
const replySchema = z.object({
  answer: z.string().check(z.trim(), z.minLength(1)),
  citations: lenient(z.array(citationSchema), []),
});

/** One conversation, with a lens's tools and the review's budget. It stores nothing. Null if the plan has no model. */
export async function answerQuestion(plan: Plan, question: Question): Promise<Answer | null> {
  const modelled = plan.lenses.filter(({ model }) => model !== null);
  const lens = modelled.find(({ name }) => name === question.thread?.lens) ?? modelled[0];
  if (!lens?.model) return null;
  const review = startReview(plan);
  const { sources } = review;
  const mask = (text: string): Promise<string> => sources.redactor.text(text);
  const share = new Share(plan.config.budget.tokens);
  const session = new ModelSession(review, lens, lens.model, share);
  try {
    const { groups } = await review.dossier();
    const isAbout = (path: string): boolean => path === question.thread?.path || question.text.includes(path);
    const group = groups.find(({ paths }) => paths.some(isAbout)) ?? groups[0];
    const room = group?.room ?? plan.config.budget.contextTokens;
    const task = await mask(sections(renderRemarks(plan.said, room), questionTask(await masked(question, mask), room)));
    const { text, evidence, ...rest } = await session.converse(
      lens.model,
      { role: 'ask', shared: group?.text ?? 'The change is empty.', task, answerSchema: REPLY_SCHEMA, share },
      (model) => judgeOf(model, sources, plan.stop.signal),
    );
    const { inputTokens, outputTokens } = [...session.usage.values()].reduce(addUsage, noUsage());
    return {
      ...rest,
      text: await mask(text),
      evidence: await Promise.all(evidence.map(async (each) => ({ ...each, quote: await mask(each.quote) }))),
      tokens: inputTokens + outputTokens,
      change: await reportedChange(sources),
    };
  } finally {
    removeExport(sources);
  }
}

/** Each text is masked whole, because a key that is cut or quoted line by line no longer looks like one. */
async function masked(question: Question, mask: (text: string) => Promise<string>): Promise<Question> {
  const { thread } = question;
  const comments = await Promise.all(
    thread?.comments.map(async ({ by, text }) => ({ by, text: await mask(text) })) ?? [],
  );
  return { ...question, text: await mask(question.text), thread: thread && { ...thread, comments } };
}

/** The model gets one chance to mend its reply. An answer that rests only on quotes which do not exist is not given. */
function judgeOf(model: Model, sources: Sources, stop: AbortSignal): (reply: string) => Promise<Judgement<Checked>> {
  let retried = false;
  return async (reply) => {
    const found = extractJson(reply, (value) => replySchema.safeParse(value).success).at(-1);
    const parsed = replySchema.safeParse(found).data;
    const checks = await Promise.all(
      (parsed?.citations ?? [])
        .filter(({ quote }) => quote.trim() !== '')
        .slice(0, MOST_CITATIONS)
        .map((each) => checkCitation(sources, { ...each, quote: each.quote.slice(0, MAX_QUOTE_CHARACTERS) })),
    );
    // A citation that a cancel kept from being checked must not look like a false one.
    stop.throwIfAborted();
    const evidence = checks.flatMap((check) => ('value' in check ? check.value : []));
    const problems = parsed
      ? checks.flatMap((check) => ('problem' in check ? check.problem : []))
      : ['it holds no such JSON object'];
    if (problems.length > 0 && !retried) {
      retried = true;
      return { retry: `That reply does not check out: ${problems.join('; ')}. Answer once more:\n\n${REPLY_FORM}` };
    }
    if (!parsed || (problems.length > 0 && evidence.length === 0)) {
      throw new ModelError(`${model.name} gave no usable answer in two tries: ${clip(problems[0] ?? '', 300)}.`);
    }
    return { accept: { text: parsed.answer, evidence, struck: problems.length, model: model.name } };
  };
}

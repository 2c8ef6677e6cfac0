import {
  type Judgement,
  type Model,
  ModelRefusal,
  type Prompt,
  type Share,
  type Usage,
  addUsage,
  noUsage,
  runToolLoop,
} from '../../models/index.js';
import { REVIEW_SHARE } from '../afford.js';
import { SYSTEM } from '../dossier/instructions.js';
import type { PlannedLens, Review } from '../plan.js';
import { runTool } from '../proof/run-tool.js';
import { allTools } from '../tools/all-tools.js';
import { exportHead } from './export-head.js';

type Question = Pick<Prompt, 'role' | 'shared' | 'task' | 'answerSchema'> & { share: Share };

/** Makes the judge of one model's replies. */
type JudgeFor<Answer> = (model: Model) => (reply: string) => Promise<Judgement<Answer>>;

/** One lens's conversations with models, and the record of what they read, noticed and cost. */
export class ModelSession {
  /** One line for each tool call. */
  readonly read: string[] = [];
  readonly notices = new Set<string>();
  /** By the model's name. */
  readonly usage = new Map<string, Usage>();

  constructor(
    readonly review: Review,
    readonly lens: PlannedLens,
    readonly model: Model,
    /** The lens's part of the budget. */
    readonly share: Share,
  ) {}

  progress(text: string): void {
    this.review.onProgress({ kind: 'lens', lens: this.lens.name, text });
  }

  /** Lets a model use the tools until its judge accepts a reply. If it refuses, the other models in play are asked. */
  async converse<Answer>(first: Model, question: Question, judgeFor: JudgeFor<Answer>): Promise<Answer> {
    const refusals: string[] = [];
    for (const model of new Set([first, ...this.lens.inPlay])) {
      if (model !== first) this.#notice(question, `${first.name} refused to answer, so ${model.name} was asked.`);
      try {
        return await this.#converseWith(model, question, judgeFor);
      } catch (error) {
        if (!(error instanceof ModelRefusal)) throw error;
        refusals.push(error.message);
      }
    }
    throw new ModelRefusal(refusals.join(' '));
  }

  #notice({ role }: Question, text: string): void {
    this.notices.add({ review: '', ask: '', challenge: 'In a challenge: ', prove: 'In a reproduction: ' }[role] + text);
  }

  #converseWith<Answer>(model: Model, question: Question, judgeFor: JudgeFor<Answer>): Promise<Answer> {
    const { sources, budget, config, stop, prover } = this.review;
    const { share, ...prompt } = question;
    return runToolLoop({
      model,
      prompt: {
        ...prompt,
        system: SYSTEM,
        effort: config.effort,
        lens: this.lens.name,
        folder: () => exportHead(sources, stop.signal),
      },
      tools: [...allTools, ...(prover ? [runTool(prover)] : [])].map((make) => make(sources)),
      judge: judgeFor(model),
      budget,
      share,
      budgetShare: prompt.role === 'review' ? REVIEW_SHARE : 1,
      contextTokens: config.budget.contextTokens,
      signal: stop.signal,
      onCall: (call) => {
        const description = describeCall(call);
        this.read.push(description);
        this.progress(description);
      },
      onUsage: (more) => this.usage.set(model.name, addUsage(this.usage.get(model.name) ?? noUsage(), more)),
      onNotice: (text) => this.#notice(question, text),
    });
  }
}

function describeCall({ name, input }: { name: string; input: unknown }): string {
  const given = Object.entries(typeof input === 'object' && input !== null ? input : {});
  const parts = given.flatMap(([key, value]: [string, unknown]) =>
    value === null || value === '' ? [] : `${key}=${typeof value === 'string' ? value : JSON.stringify(value)}`,
  );
  return [name, ...parts].join(' ');
}

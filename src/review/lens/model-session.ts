import {
  type Judgement,
  type Model,
  type Prompt,
  type Usage,
  addUsage,
  noUsage,
  runToolLoop,
} from '../../models/index.js';
import { SYSTEM } from '../dossier/instructions.js';
import type { PlannedLens, Review } from '../plan.js';
import { allTools } from '../tools/all-tools.js';
import { exportHead } from './export-head.js';

/** The share of the budget that reviews may use. The rest is kept for challenging what they find. */
export const REVIEW_SHARE = 0.85;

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
  ) {}

  progress(text: string): void {
    this.review.onProgress({ kind: 'lens', lens: this.lens.name, text });
  }

  /** Lets the lens's model, or its challenger, use the tools until `judge` accepts a reply. */
  converse<Answer>(
    model: Model,
    prompt: Pick<Prompt, 'role' | 'shared' | 'task'>,
    judge: (reply: string) => Promise<Judgement<Answer>>,
  ): Promise<Answer> {
    const { sources, budget, config, stop } = this.review;
    return runToolLoop({
      model,
      prompt: { ...prompt, system: SYSTEM, lens: this.lens.name, folder: () => exportHead(sources, stop.signal) },
      tools: allTools.map((make) => make(sources)),
      judge,
      budget,
      budgetShare: prompt.role === 'review' ? REVIEW_SHARE : 1,
      contextTokens: config.budget.contextTokens,
      signal: stop.signal,
      onCall: (call) => {
        const description = describeCall(call);
        this.read.push(description);
        this.progress(description);
      },
      onUsage: (more) => this.usage.set(model.name, addUsage(this.usage.get(model.name) ?? noUsage(), more)),
      onNotice: (text) => this.notices.add(text),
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

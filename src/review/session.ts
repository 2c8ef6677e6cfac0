import type { Budget } from '../models/budget.js';
import type { Model, Prompt, Usage } from '../models/model.js';
import { type Judgement, runToolLoop } from '../models/run-tool-loop.js';
import { exportHead } from './export-head.js';
import type { Sources } from './sources.js';
import { allTools } from './tools/all-tools.js';

/** Where a conversation runs, and who hears what it does. */
export interface Session {
  sources: Sources;
  budget: Budget;
  contextTokens: number;
  signal: AbortSignal;
  onCall(description: string): void;
  onUsage(usage: Usage, model: Model): void;
  onNotice: (text: string) => void;
}

/** The share of the budget that reviews may use. The rest is kept for challenging what they find. */
export const REVIEW_SHARE = 0.85;

/** Lets a model use the tools until `judge` accepts a reply. */
export function converse<Answer>(
  model: Model,
  prompt: Prompt,
  judge: (reply: string) => Promise<Judgement<Answer>>,
  session: Session,
): Promise<Answer> {
  return runToolLoop({
    ...session,
    model,
    prompt: { ...prompt, folder: () => exportHead(session.sources, session.signal) },
    judge,
    budgetShare: prompt.role === 'review' ? REVIEW_SHARE : 1,
    tools: allTools.map((make) => make(session.sources)),
    onCall: (call) => session.onCall(describeCall(call)),
    onUsage: (usage) => session.onUsage(usage, model),
  });
}

function describeCall({ name, input }: { name: string; input: unknown }): string {
  const given = Object.entries(typeof input === 'object' && input !== null ? input : {});
  const parts = given.flatMap(([key, value]: [string, unknown]) =>
    value === null || value === '' ? [] : `${key}=${typeof value === 'string' ? value : JSON.stringify(value)}`,
  );
  return [name, ...parts].join(' ');
}

import { clip } from '../system/words.js';
import { type Budget, estimateTokens } from './budget.js';
import { ModelError } from './model-error.js';
import type { Model, Prompt, Tool, Turn, Usage } from './model.js';
import { type OnCall, runToolCalls } from './run-tool-calls.js';
import { untilAborted } from './until-aborted.js';

export type Judgement<T> = { accept: T } | { retry: string };

export interface ToolLoopOptions<T> {
  model: Model;
  prompt: Prompt;
  /** The calls of one reply run together. A tool that writes must queue its own calls, which start in order. */
  tools: readonly Tool[];
  /** Gets each reply that calls no tool. It counts its own retries, and throws when it has had enough. */
  judge: (text: string) => Promise<Judgement<T>>;
  budget: Budget;
  signal: AbortSignal;
  /** From this reply on, a tool call is an error. */
  maxTurns?: number;
  onCall: OnCall;
  /** Once for every request, failed ones included. */
  onUsage: (usage: Usage) => void;
  onNotice: (text: string) => void;
}

const DEFAULT_MAX_TURNS = 30;
/** Models often make one more call after being told to stop, so they are told twice. */
const WARNINGS = 2;
const ANSWER_NOW = 'You are out of turns. Call no more tools, and give your final answer now from what you have.';

/** Converses until the judge accepts a reply. Rejects with a `ModelError`, the judge's error or the signal's reason. */
export async function runToolLoop<T>(options: ToolLoopOptions<T>): Promise<T> {
  const { model, prompt, tools, budget, signal, onNotice, maxTurns = DEFAULT_MAX_TURNS } = options;
  const conversation = model.converse(prompt, tools);
  const record = (usage: Usage): void => {
    budget.charge(usage);
    options.onUsage(usage);
  };
  let turn: Turn = {};
  let forgiven = false;
  let warned = false;

  for (let count = 1; ; count++) {
    signal.throwIfAborted();
    budget.check(estimateTokens(count === 1 ? prompt.system + prompt.shared + prompt.task : textOf(turn)));
    const reply = await conversation.send(turn, { signal, onNotice, onFailedRequest: record });
    record(reply.usage);

    if (reply.calls.length === 0) {
      const judgement = await options.judge(reply.text);
      if ('accept' in judgement) return judgement.accept;
      turn = { text: judgement.retry };
      forgiven = false;
      continue;
    }
    if (count >= maxTurns) {
      throw new ModelError(
        `${model.name} was still calling tools after ${count} turns and gave no answer. ` +
          'Choose another model, or give it less to do.',
      );
    }

    const results = await untilAborted(signal, () => runToolCalls(reply.calls, tools, options.onCall));
    const allBroken = results.every((result) => result.broken);
    if (allBroken && forgiven) {
      throw new ModelError(
        `${model.name} made only broken tool calls twice in a row (${clip(results[0]?.output ?? '', 300)}). ` +
          'Choose a model that can call tools.',
      );
    }
    forgiven = allBroken;
    const closing = count >= maxTurns - WARNINGS;
    if (closing && !warned) onNotice(`${model.name} neared its limit of ${maxTurns} turns and was told to answer.`);
    warned = closing;
    turn = closing ? { results, text: ANSWER_NOW } : { results };
  }
}

function textOf({ results = [], text = '' }: Turn): string {
  return results.map((result) => result.output).join('') + text;
}

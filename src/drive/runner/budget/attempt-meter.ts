import { setMaxListeners } from 'node:events';
import {
  BudgetSpent,
  CACHED_SHARE,
  type Conversation,
  type Model,
  type Usage,
  addUsage,
  estimateTokens,
  noUsage,
} from '../../../models/index.js';
import type { Meter, ProgramMeter } from '../../agents/meter.js';
import type { RunBudget } from './run-budget.js';

/** Why an attempt was aborted. It is no `StepFailure`, so no step takes it for a failure of its own. */
export class OverBudget extends Error {
  override name = 'OverBudget';

  /** `upcoming` is the estimated size of the request that did not fit, or 0 if that is not known. */
  constructor(readonly upcoming: number) {
    super("The run's budget is used up.");
  }
}

export class AttemptMeter implements Meter {
  /** The step's signal, which the budget can abort too. */
  readonly signal: AbortSignal;
  readonly #stop = new AbortController();
  readonly #records: Promise<void>[] = [];
  /** A review tells its models apart by identity. */
  readonly #watched = new Map<Model, Model>();

  constructor(
    private readonly budget: RunBudget,
    private readonly step: string,
    signal: AbortSignal,
  ) {
    this.signal = AbortSignal.any([signal, this.#stop.signal]);
    setMaxListeners(0, this.signal);
  }

  /** Resolves once all that was spent is in the journal. */
  async settled(): Promise<void> {
    await Promise.all(this.#records);
  }

  watch(model: Model): Model {
    const watched: Model = this.#watched.get(model) ?? {
      ...model,
      converse: (prompt, tools) =>
        this.#watchConversation(model, model.converse(prompt, tools), estimateTokens(JSON.stringify([prompt, tools]))),
    };
    this.#watched.set(model, watched);
    return watched;
  }

  #watchConversation({ name, caches }: Model, conversation: Conversation, opening: number): Conversation {
    // What the next request sends besides its own turn.
    let history = opening;
    let isFirst = true;
    return {
      send: (turn, options) =>
        this.#spend(history + estimateTokens(JSON.stringify(turn)), async () => {
          const onFailedRequest = (usage: Usage): void => {
            this.#record({ model: name, usage });
            options.onFailedRequest?.(usage);
          };
          const reply = await conversation.send(turn, { ...options, onFailedRequest });
          const { usage } = reply;
          this.#record({ model: name, usage });
          const isCached = usage.cachedTokens > 0 || (isFirst && caches);
          history = Math.ceil((usage.inputTokens + usage.outputTokens) * (isCached ? CACHED_SHARE : 1));
          isFirst = false;
          // A kill must not forget a reply that has been acted on.
          await this.#records.at(-1);
          return reply;
        }),
    };
  }

  async admit(model: string, prompt: string): Promise<ProgramMeter> {
    await this.#spend(estimateTokens(prompt), () => Promise.resolve());
    let counted = noUsage();
    return {
      count: (total) => {
        const usage = growth(counted, total);
        counted = addUsage(counted, usage);
        if (Object.values(usage).some(Boolean)) this.#record({ model, usage });
      },
      stopIfSpent: () => {
        if (this.budget.tokens.spent >= this.budget.tokens.tokens) this.#stop.abort(new OverBudget(0));
      },
    };
  }

  async admitUncounted(): Promise<void> {
    await this.#spend(0, () => Promise.resolve());
    this.#record(null);
  }

  async #spend<Result>(upcoming: number, request: () => Promise<Result>): Promise<Result> {
    try {
      return await this.budget.tokens.spend(upcoming, 1, async () => {
        this.signal.throwIfAborted();
        return request();
      });
    } catch (error) {
      if (!(error instanceof BudgetSpent)) throw error;
      this.#stop.abort(new OverBudget(upcoming));
      throw this.signal.reason;
    }
  }

  #record(used: Parameters<RunBudget['record']>[1]): void {
    const written = this.budget.record(this.step, used);
    // What cannot be journalled is not spent further. `settled` reports the fault.
    written.catch((error: unknown) => this.#stop.abort(error));
    this.#records.push(written);
  }
}

function growth(before: Usage, after: Usage): Usage {
  const of = (key: keyof Usage): number => Math.max(0, after[key] - before[key]);
  return {
    requests: of('requests'),
    inputTokens: of('inputTokens'),
    cachedTokens: of('cachedTokens'),
    outputTokens: of('outputTokens'),
  };
}

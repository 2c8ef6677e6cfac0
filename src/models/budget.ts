import { ModelError } from './model-error.js';
import type { Usage } from './model.js';

/** Providers bill a cached token at about this share of a fresh one. */
const CACHED_SHARE = 0.1;

export class BudgetSpent extends ModelError {
  override name = 'BudgetSpent';
}

/** The tokens that a whole run may use. Requests already under way finish, so a run can end a little over. */
export class Budget {
  #spent = 0;

  constructor(readonly tokens: number) {}

  get spent(): number {
    return Math.ceil(this.#spent);
  }

  charge({ inputTokens, cachedTokens, outputTokens }: Usage): void {
    this.#spent += Math.max(0, inputTokens - cachedTokens) + cachedTokens * CACHED_SHARE + outputTokens;
  }

  /** Throws unless there is room for a request that adds `upcoming` tokens. */
  check(upcoming = 0): void {
    if (this.#spent + upcoming < this.tokens) return;
    const [limit, spent, next] = [this.tokens, this.spent, upcoming].map((count) => count.toLocaleString('en-US'));
    throw new BudgetSpent(
      `The budget of ${limit} tokens ran out before the model finished: ${spent} are used, and the next request ` +
        `adds about ${next}. Raise \`budget.tokens\` in the config, or make the change smaller.`,
    );
  }
}

/** Errs high: code runs at three to four bytes a token, and other scripts at about a token a character. */
export function estimateTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / 3);
}

/** The usage of one request whose provider reported none. */
export function estimateUsage(sent: string, received: string): Usage {
  return { requests: 1, inputTokens: estimateTokens(sent), cachedTokens: 0, outputTokens: estimateTokens(received) };
}

import type { Config } from '../config/config.js';
import type { Usage } from '../models/model.js';

/** What was spent, by the config's prices. Null if it has none, or none for a model that was used. */
export function priceOf(usage: ReadonlyMap<string, Usage>, prices: Config['prices']): number | null {
  if (prices.length === 0) return null;
  let total = 0;
  for (const [name, { inputTokens, cachedTokens, outputTokens }] of usage) {
    const price = prices.find(({ model }) => model === name);
    if (!price) return null;
    total += (inputTokens - cachedTokens) * price.input + cachedTokens * price.cached + outputTokens * price.output;
  }
  return total / 1_000_000;
}
